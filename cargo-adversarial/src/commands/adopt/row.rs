//! What `adopt` lists, and may turn into a marker.

use adversarial_core::assessment::Entry;
use adversarial_core::marker::Test;
use adversarial_traffic::adoption::Sighting;

/// An open case that an unmarked test sent.
pub struct Row<'a> {
    pub test: &'a Test,
    pub entry: Entry<'a>,
    pub sighting: Sighting<'a>,
}

impl Row<'_> {
    pub fn is_proposed(&self) -> bool {
        self.sighting.doubt.is_none()
    }
}
