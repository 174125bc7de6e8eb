//! Reports, claims and the gate.

mod baseline;
pub mod browser;
mod claims;
mod conventions;
mod explain;
mod formats;
mod history;
mod identity;
mod mounting;
mod order;
mod page;
mod properties;
mod report;
mod since;
mod waivers;

use adversarial_tests::Project;

const LIST_CONTACTS: &str = "
#[adversarial_operation(params(ids(max = 400), org_id(tenant_scoped)))]
pub fn list_contacts(ids: Vec<u64>, org_id: u64) {}
";

/// The cases of `list_contacts` that are high or critical.
const OVER_MAX: &str = "list_contacts/ids/over-max";
const WRONG_TENANT: &str = "list_contacts/org_id/wrong-tenant";

/// The package `crm`, with the one operation `list_contacts`.
fn crm() -> Project {
    let project = Project::new("crm");
    project.write("src/lib.rs", LIST_CONTACTS);
    project
}

/// A test that will run, and that claims this id.
fn test_of(id: &str) -> String {
    let name: String = id
        .chars()
        .map(|c| if c.is_alphanumeric() { c } else { '_' })
        .collect();
    format!("#[adversarial_case({id:?})]\n#[test]\nfn {name}() {{ assert!(works()); }}\n")
}

/// A service with this many operations, which all take one `Page`.
fn large_service(operations: usize) -> Project {
    let operation = |n| {
        format!(
            "#[adversarial_operation(mutates, auth = \"required\", params(org_id(tenant_scoped)))]\n\
             pub fn change_{n}(org_id: u64, tags: Vec<String>, note: String, page: Page) {{}}\n"
        )
    };
    let project = Project::new("large");
    let page = "pub struct Page { #[validate(range(max = 50))] pub limit: u32 }\n".to_owned();
    project.write(
        "src/lib.rs",
        page + &(0..operations).map(operation).collect::<String>(),
    );
    project
}

/// A `[[waiver]]`, with any further keys.
fn waiver(id: &str, rest: &str) -> String {
    format!("\n[[waiver]]\nid = \"{id}\"\nreason = \"checked at the gateway\"\n{rest}\n")
}
