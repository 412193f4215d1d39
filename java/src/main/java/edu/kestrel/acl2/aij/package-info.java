/**
 * ACL2's values, terms and functions, with the API of Kestrel's AIJ.
 *
 * <p>Start with {@link edu.kestrel.acl2.aij.Acl2Value} for data and {@link
 * edu.kestrel.acl2.aij.Acl2World} for calls. Every object here may be shared between threads, and
 * none needs closing. A failed call throws, and leaves later calls unaffected.
 */
package edu.kestrel.acl2.aij;
