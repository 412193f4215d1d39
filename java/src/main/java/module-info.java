/** ACL2's values as Java objects, and a native evaluator for ACL2's functions. */
@SuppressWarnings("module") // The name is AIJ's package, whose "2" is not a version.
module edu.kestrel.acl2.aij {
    exports edu.kestrel.acl2.aij;
}
