; The x86isa model, for the census.

(in-package "ACL2")

(include-book "projects/x86isa/tools/execution/init-state" :dir :system :ttags :all)
