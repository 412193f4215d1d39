//! Packages and symbols, which Java knows by their indices.

use aij_core::{Package, Symbol};
use jni::objects::{JByteArray, JIntArray};

use crate::arrays::int_array;

throwing!(
    fn version<'l>(env: &mut Env<'l>) -> Result<JByteArray<'l>> {
        Ok(env.byte_array_from_slice(concat!("aij ", env!("CARGO_PKG_VERSION")).as_bytes())?)
    }

    fn is_package_name<'l>(env: &mut Env<'l>, name: JByteArray<'l>) -> Result<bool> {
        Ok(Package::is_valid_name(&env.convert_byte_array(name)?))
    }

    fn find_package<'l>(env: &mut Env<'l>, name: JByteArray<'l>) -> Result<i32> {
        Ok(Package::find(env.convert_byte_array(name)?).map_or(-1, |found| found.index() as i32))
    }

    fn define_package<'l>(
        env: &mut Env<'l>,
        name: JByteArray<'l>,
        imports: JIntArray<'l>,
    ) -> Result<()> {
        let mut indices = vec![0; imports.len(env)?];
        imports.get_region(env, 0, &mut indices)?;
        let imports: Vec<_> = indices.into_iter().map(symbol).collect();
        Package::define(env.convert_byte_array(name)?, &imports)?;
        Ok(())
    }

    fn package_imports<'l>(env: &mut Env<'l>, index: i32) -> Result<JIntArray<'l>> {
        package(index).check_imports()?;
        int_array(env, package(index).imports().iter().map(|import| import.index() as i32))
    }

    fn has_ambiguous_names<'l>(_env: &mut Env<'l>, index: i32) -> Result<bool> {
        Ok(package(index).check_imports().is_err())
    }

    fn check_name<'l>(env: &mut Env<'l>, index: i32, name: JByteArray<'l>) -> Result<()> {
        Ok(package(index).check_name(&env.convert_byte_array(name)?)?)
    }

    fn intern<'l>(env: &mut Env<'l>, index: i32, name: JByteArray<'l>) -> Result<i32> {
        Ok(package(index).try_intern(&env.convert_byte_array(name)?)?.index() as i32)
    }

    fn symbol_name<'l>(env: &mut Env<'l>, index: i32) -> Result<JByteArray<'l>> {
        Ok(env.byte_array_from_slice(symbol(index).name())?)
    }

    fn symbol_package_name<'l>(env: &mut Env<'l>, index: i32) -> Result<JByteArray<'l>> {
        Ok(env.byte_array_from_slice(symbol(index).package().name())?)
    }
);

pub(super) fn symbol(index: i32) -> Symbol {
    Symbol::from_index(index as u32).expect("a symbol's index")
}

fn package(index: i32) -> Package {
    Package::from_index(index as u32).expect("a package's index")
}
