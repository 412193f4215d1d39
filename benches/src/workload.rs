//! The workloads: books that define `(bench size)`, with ACL2's answer for one size.

use std::path::{Path, PathBuf};

/// A row of one of the tables in `workloads/`.
pub struct Workload {
    pub name: &'static str,
    /// `plain`, `books` (the community books) or `models` (stobjs, fast alists or `loop$`).
    pub needs: &'static str,
    pub size: &'static str,
    pub value: &'static str,
}

impl Workload {
    /// The workloads with these names, or else all.
    pub fn named(names: &[String]) -> Result<Vec<Self>, String> {
        if names.is_empty() {
            return Ok(Self::all().collect());
        }
        let find = |name| {
            Self::all().find(|workload| workload.name == name).ok_or_else(|| {
                let known: Vec<_> = Self::all().map(|workload| workload.name).collect();
                format!("there is no workload `{name}`; there are {}", known.join(", "))
            })
        };
        names.iter().map(String::as_str).map(find).collect()
    }

    pub fn book(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("workloads/{}.lisp", self.name))
    }

    fn all() -> impl Iterator<Item = Self> {
        // The tests run the first table too, so it is kept short.
        // Nothing is tuned on the last, so that it shows what to expect of other programs.
        let tables = [
            include_str!("../workloads/workloads.tsv"),
            include_str!("../workloads/more.tsv"),
            include_str!("../workloads/held-out.tsv"),
        ];
        tables.into_iter().flat_map(|table| table.lines().skip(1)).map(|row| {
            let fields: Vec<_> = row.split('\t').collect();
            let [name, needs, size, value] = fields.try_into().expect("a row has four fields");
            Self { name, needs, size, value }
        })
    }
}
