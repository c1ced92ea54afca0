//! Finds the strains whose alleles a sample shows, without looking at them one by one.
//!
//! Each allele has a bit for each strain. A query counts mismatched loci for 256 strains at a time,
//! and leaves a page as soon as all of them have too many.

use std::array::from_fn;

use multiversion::multiversion;

use crate::ids::StrainId;

const WORDS: usize = 4;
const PAGE: usize = 64 * WORDS;

/// The commonest strains come first, and are found even on a loose match. Past these pages a match
/// must be close: among so many strains, a loose one would be chance.
const LENIENT_PAGES: usize = 3;

/// A query uses at most this many loci.
pub const QUERY_LOCI: usize = 48;

type Bits = [u64; WORDS];

#[derive(Debug, Clone, Default)]
pub struct Index {
    n_slots: usize,
    /// For each page of strains, the bits of every slot.
    pages: Vec<Vec<Bits>>,
}

/// The alleles that count as a match, at each of a few loci.
#[derive(Debug, Clone, Default)]
pub struct Query {
    slots: Vec<u32>,
    ends: Vec<usize>,
}

impl Query {
    pub fn push_locus(&mut self, slots: impl IntoIterator<Item = u32>) {
        self.slots.extend(slots);
        self.ends.push(self.slots.len());
    }

    pub fn n_loci(&self) -> usize {
        self.ends.len()
    }
}

impl Index {
    pub fn new(n_slots: usize) -> Self {
        Self { n_slots, pages: Vec::new() }
    }

    /// Enters a strain under these slots, or takes it out if it is there.
    pub fn toggle(&mut self, strain: StrainId, slots: &[u32]) {
        let (page, at) = (strain.index() / PAGE, strain.index() % PAGE);
        while self.pages.len() <= page {
            self.pages.push(vec![Bits::default(); self.n_slots]);
        }
        for &slot in slots {
            self.pages[page][slot as usize][at / 64] ^= 1 << (at % 64);
        }
    }

    /// Up to `most` strains with the fewest mismatches, and no more than `allowed`, which must be
    /// fewer than the query's loci. Each comes with its count; ties go to the lower id.
    pub fn nearest(&self, query: &Query, allowed: usize, most: usize) -> Vec<(usize, StrainId)> {
        nearest(&self.pages, query, allowed, most)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn nearest(
    pages: &[Vec<Bits>],
    query: &Query,
    allowed: usize,
    most: usize,
) -> Vec<(usize, StrainId)> {
    let (mut allowed, mut found) = (allowed.min(31), Vec::new());
    for (number, page) in pages.iter().enumerate() {
        if number == LENIENT_PAGES {
            allowed = allowed.min(1 + query.n_loci() / 10);
        }
        let before = found.len();
        let report = |count, at| found.push((count, StrainId::new(number * PAGE + at)));
        match allowed {
            0..=3 => scan::<2>(page, query, allowed, report),
            4..=7 => scan::<3>(page, query, allowed, report),
            _ => scan::<5>(page, query, allowed, report),
        }
        if found.len() >= most && found.len() > before {
            found.select_nth_unstable(most - 1);
            found.truncate(most);
            let Some(fewer) = found[most - 1].0.checked_sub(1) else { break };
            allowed = allowed.min(fewer);
        }
    }
    found.sort_unstable();
    found
}

/// Reports the count and the place of each strain of a page with at most `allowed` mismatches,
/// which are counted in `PLANES` bits.
#[inline(always)]
fn scan<const PLANES: usize>(
    page: &[Bits],
    query: &Query,
    allowed: usize,
    mut report: impl FnMut(usize, usize),
) {
    // Counters start where one mismatch too many overflows them.
    let start = (1 << PLANES) - 1 - allowed;
    let mut planes: [Bits; PLANES] = from_fn(|bit| [((start >> bit) as u64 & 1) * u64::MAX; WORDS]);
    let (mut alive, mut from) = ([u64::MAX; WORDS], 0);
    for &end in &query.ends {
        let mut carry = [u64::MAX; WORDS];
        for &slot in &query.slots[from..end] {
            carry = from_fn(|word| carry[word] & !page[slot as usize][word]);
        }
        from = end;
        for plane in &mut planes {
            (*plane, carry) = (from_fn(|w| plane[w] ^ carry[w]), from_fn(|w| plane[w] & carry[w]));
        }
        alive = from_fn(|word| alive[word] & !carry[word]);
        if alive == [0; WORDS] {
            return;
        }
    }
    for (word, mut bits) in alive.into_iter().enumerate() {
        while bits != 0 {
            let at = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            let count: u64 = (0..PLANES).map(|bit| (planes[bit][word] >> at & 1) << bit).sum();
            report(count as usize - start, 64 * word + at);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{rngs::StdRng, Rng, SeedableRng};

    use super::*;

    #[test]
    fn finds_what_a_plain_count_finds() {
        let mut rng = StdRng::seed_from_u64(2);
        let mut draw = || (0..20).map(|l| 3 * l + rng.random_range(0..3)).collect::<Vec<u32>>();
        let strains: Vec<_> = (0..700).map(|_| draw()).collect();
        let mut index = Index::new(60);
        strains.iter().enumerate().for_each(|(id, slots)| index.toggle(StrainId::new(id), slots));
        let (first, second, mut query) = (draw(), draw(), Query::default());
        (0..20).for_each(|l| query.push_locus([first[l], second[l]]));
        let misses = |s: &[u32]| (0..20).filter(|&l| s[l] != first[l] && s[l] != second[l]).count();
        let mut expected: Vec<_> =
            strains.iter().enumerate().map(|(id, s)| (misses(s), StrainId::new(id))).collect();
        expected.sort_unstable();
        assert_eq!(index.nearest(&query, 10, 25), expected[..25]);
    }
}
