//! What a [`Session`](super::Session) needs of an ACL2, whichever of the two started the other.

use std::time::Duration;

use aij_core::Value;

/// The Lisp that answers requests. It includes no book, so it can be loaded during a certification.
///
/// A child includes it, which skips ACL2's checks of a definition, but a caller loads it with all
/// of them: even an irrelevant formal breaks `java::atj`.
pub(super) const EXPORTER: &str = concat!(
    "(in-package \"ACL2\") (program) (set-state-ok t)\n",
    include_str!("models/stobjs.lisp"),
    include_str!("models/exporter.lisp"),
    include_str!("generation.lisp"),
    include_str!("raw-code.lisp"),
    include_str!("loading.lisp"),
    include_str!("exporter.lisp")
);

/// An ACL2 that has loaded [`EXPORTER`].
pub(super) trait Server {
    /// The exporter's reply to `request`, or else ACL2's account of what went wrong.
    fn request(&mut self, request: &Value) -> Result<Value, String>;

    /// As [`request`](Self::request), but gives up after `timeout`, if it can.
    fn request_within(&mut self, request: &Value, _timeout: Duration) -> Result<Value, String> {
        self.request(request)
    }
}
