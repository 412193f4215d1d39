; GCL compiles through C that is not valid C23, which is the default from GCC 15 on.
#+gcl :q
#+gcl (setq compiler::*cc* (concatenate 'string compiler::*cc* " -std=gnu17 "))
#+gcl (lp)
