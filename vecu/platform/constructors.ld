/* The worker calls a firmware's constructors at each power-up, so the loader must not find them. */
SECTIONS {
  sils_constructors : {
    KEEP(EXCLUDE_FILE(*.a:* *crtbegin*.o) *(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(EXCLUDE_FILE(*.a:* *crtbegin*.o) *(.init_array))
  }
}
INSERT BEFORE .init_array;
