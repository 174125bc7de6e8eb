//! Seeded properties: how source is laid out, and what else it holds, changes no result.

use adversarial_tests::Project;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{library, summary};

/// Items whose tokens are all set apart by one space.
const ITEMS: [&str; 9] = [
    "use axum :: { Json , Router , extract :: Path , routing :: * } ;",
    "const MOST : usize = 40 ;",
    "# [ serde ( rename_all = \"camelCase\" ) ] struct Draft { # [ validate ( length ( max = MOST ) ) ] long_title : String , tag_ids : Vec < u64 > }",
    "fn app ( ) -> Router { Router :: new ( ) . nest ( \"/api\" , notes ( ) ) . route ( \"/ping\" , get ( || async { } ) ) }",
    "fn notes ( ) -> Router { Router :: new ( ) . route ( \"/{id}\" , put ( edit ) ) . route ( \"/\" , post ( create ) ) }",
    "async fn create ( Json ( draft ) : Json < Draft > ) { require_auth ( ) ? ; if draft . tag_ids . len ( ) > 3 { return Err ( e ) ; } }",
    "async fn edit ( Path ( id ) : Path < u64 > , Json ( draft ) : Json < Draft > ) { }",
    "async fn unrouted ( Json ( draft ) : Json < Draft > ) { }",
    "# [ adversarial_case ( \"create/tag_ids/empty\" ) ] # [ test ] fn t ( ) { check ( ) ; }",
];

const GAPS: [&str; 6] = [" ", "\n", "\r\n\t", "  ", " /* } \" */ ", " // { ' \n"];

fn result(project: &Project) -> (String, Vec<String>, Vec<String>) {
    let report = project.report();
    let owned = |ids: Vec<&str>| ids.into_iter().map(String::from).collect();
    (
        summary(&report),
        owned(report.ids()),
        owned(report.with_status("met")),
    )
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn reformatting_or_reordering_changes_no_id(
        items in Just(ITEMS.to_vec()).prop_shuffle(),
        gaps in prop::collection::vec(prop::sample::select(&GAPS[..]), 50),
    ) {
        let tokens = items.iter().flat_map(|item| item.split(' '));
        let source: String = tokens.zip(gaps.iter().cycle()).flat_map(|(token, gap)| [token, gap]).collect();
        let expected = result(&library(&ITEMS.join("\n")));
        prop_assert_eq!(&expected.2, &["create/tag_ids/empty"]);
        prop_assert_eq!(result(&library(&source)), expected);
    }
}
