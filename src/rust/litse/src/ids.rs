//! Indexes with their own types, so that a locus is never taken for an allele. All count from 0.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($inner:ty)) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $inner);

        impl $name {
            /// # Panics
            /// If `index` does not fit; the limits on input keep it in range.
            #[inline]
            pub fn new(index: usize) -> Self {
                Self(index.try_into().expect(concat!(stringify!($name), " out of range")))
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(
    /// A sample's place in the data.
    SampleId(u32)
);
id!(
    /// A locus's place in the panel.
    LocusId(u32)
);
id!(
    /// An allele's place among those of its locus.
    AlleleId(u16)
);
id!(
    /// A strain's place in a population, or a haplotype's in a table of them.
    StrainId(u32)
);
