//! The symbols that Rust code names. They have fixed indices, so they can be matched on.

use super::Symbol;
use crate::Package;

macro_rules! known_symbols {
    ($($package:ident { $($constant:ident $name:literal,)* })*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($($constant,)*)* }

        impl Symbol {
            $($(
                #[doc = concat!("The symbol `", $name, "`.")]
                pub const $constant: Symbol = Symbol(Index::$constant as u32);
            )*)*
        }

        pub(super) const ALL: &[(Package, &str)] = &[$($((Package::$package, $name),)*)*];
    };
}

// Each is listed under its home package.
known_symbols! {
    COMMON_LISP {
        NIL "NIL",
        T "T",
        QUOTE "QUOTE",
        LAMBDA "LAMBDA",
        IF "IF",
        OR "OR",
        AND "AND",
        NOT "NOT",
        PROGN "PROGN",
        CONS "CONS",
        CAR "CAR",
        CDR "CDR",
        LIST "LIST",
        STRING "STRING",
    }
    ACL2 {
        RETURN_LAST "RETURN-LAST",
        MBE1_RAW "MBE1-RAW",
        EC_CALL1_RAW "EC-CALL1-RAW",
        THE_CHECK "THE-CHECK",
        CHECK_DCL_GUARDIAN "CHECK-DCL-GUARDIAN",
        HIDE "HIDE",
        SUM "SUM",
        MV "MV",
        MV_NTH "MV-NTH",
        MV_LIST "MV-LIST",
        ACL2_PKG_WITNESS "ACL2-PKG-WITNESS",
    }
}
