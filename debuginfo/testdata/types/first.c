// C lets units disagree about a tag, so only Agreed can be completed.
__attribute__((used)) struct Agreed *agreed;
__attribute__((used)) struct Disputed *disputed;
int keep_c(void) { return 0; }
