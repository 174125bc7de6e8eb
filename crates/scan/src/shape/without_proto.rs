//! Stands in for the reader of `.proto` files. The pipeline refuses a workspace that needs it.

use std::path::{Path, PathBuf};

use adversarial_source::program::Code;

use super::{Shapes, Slot};

pub struct Protos(Option<Method>);

pub struct Method {
    pub path: String,
}

impl Protos {
    pub fn read(_: &Code, _: &[PathBuf]) -> Self {
        Self(None)
    }

    pub fn method(&self, _service: &str, _function: &str, _near: &Path) -> Option<&Method> {
        self.0.as_ref()
    }
}

impl Shapes<'_, '_> {
    pub fn add_request(&mut self, _: &Protos, _: &Method, _: Slot) {}
}
