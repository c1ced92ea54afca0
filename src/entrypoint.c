// R calls this on loading. Forwarding to Rust also keeps the linker from dropping the library.

void R_init_litse_extendr(void *dll);
void register_extendr_panic_hook(void);

void R_init_litse(void *dll) {
  register_extendr_panic_hook();
  R_init_litse_extendr(dll);
}
