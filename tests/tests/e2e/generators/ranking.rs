//! Which built-in cases an operation gets, and how they rank.

use adversarial_core::case::{Case, Class, Severity};
use adversarial_core::generator::Generators;
use adversarial_core::operation::{
    Action, Auth, Blind, Bound, Fact, Number, Numeric, Operation, Param, ParamKind, Source,
};
use adversarial_core::oracle::Oracle;

struct Derived(Operation, Vec<Case>);

impl Derived {
    fn from(operation: Operation) -> Self {
        let cases = Generators::built_in().cases(std::slice::from_ref(&operation));
        Self(operation, cases)
    }

    fn find(&self, id: &str) -> Option<&Case> {
        self.1
            .iter()
            .find(|case| case.id(&self.0).split_once('/').unwrap().1 == id)
    }

    #[track_caller]
    fn case(&self, id: &str) -> &Case {
        self.find(id).expect(id)
    }

    /// `param/kind` of the high and critical cases, sorted.
    fn gated(&self) -> Vec<String> {
        let gated = self.1.iter().filter(|case| case.severity >= Severity::High);
        let mut ids: Vec<_> = gated
            .map(|it| format!("{}/{}", it.param_name(&self.0), it.kind.name))
            .collect();
        ids.sort();
        ids
    }
}

/// A mutating route as the scan gives it, with nothing declared.
fn handler(name: &str, action: Action) -> Operation {
    Operation {
        mutates: Some(Fact::inferred(true, "its method")),
        action: Some(Fact::inferred(action, "its name")),
        ..Operation::new(name).route("POST", "/")
    }
}

fn json(param: Param) -> Param {
    Param {
        source: Source::Json,
        ..param
    }
}

#[test]
fn a_bounded_list_and_a_tenants_id() {
    let list = Operation::new("list_contacts").param(Param::collection("ids").max(400));
    let derived = Derived::from(list.param(Param::identifier("org_id").tenant_scoped()));
    let facts = |id| {
        let case = derived.case(id);
        (case.severity, case.kind.class, case.input_text(&derived.0))
    };
    assert_eq!(derived.gated(), ["ids/over-max", "org_id/wrong-tenant"]);
    assert_eq!(
        facts("ids/empty"),
        (Severity::Medium, Class::Edge, "ids = []".into())
    );
    assert_eq!(
        facts("ids/over-max"),
        (Severity::High, Class::Misuse, "ids with 401 items".into())
    );
    let (severity, class, _) = facts("org_id/wrong-tenant");
    assert_eq!((severity, class), (Severity::Critical, Class::Abuse));
    assert!(derived.find("ids/huge").is_none());
}

#[test]
fn two_kinds_with_one_input_are_one_case_with_the_worse_rank() {
    let derived = Derived::from(Operation::new("list").param(Param::number("limit").min(1)));
    let case = derived.case("limit/under-min");
    assert_eq!(case.kind_names().collect::<Vec<_>>(), ["under-min", "zero"]);
    assert_eq!(
        (case.severity, case.oracle()),
        (Severity::High, Oracle::Reject)
    );
    assert!(derived.find("limit/zero").is_none());
}

#[test]
fn nothing_is_derived_that_the_type_or_the_transport_rules_out() {
    let unsigned = ParamKind::Number(Numeric::Integer {
        signed: false,
        bits: 32,
    });
    let by_type = Some(Fact::inferred(
        Bound {
            by_type: true,
            ..Number::Integer(1).into()
        },
        "NonZero",
    ));
    let operation = Operation::new("f")
        .param(Param {
            min: by_type,
            ..Param::new("n", unsigned)
        })
        .param(Param {
            source: Source::Query,
            ..Param::string("q").optional()
        })
        .param(Param {
            shadowed: true,
            ..Param::boolean("hidden")
        });
    let derived = Derived::from(operation);
    let ruled_out = [
        "n/negative",
        "n/zero",
        "n/under-min",
        "n/non-finite",
        "n/wrong-type",
    ];
    for id in ruled_out
        .into_iter()
        .chain(["n/absent", "q/null", "hidden/true", "-/anonymous"])
    {
        assert!(derived.find(id).is_none(), "{id}");
    }
}

#[test]
fn a_limit_that_clamps_expects_no_refusal() {
    let max = Some(Fact::inferred(
        Bound {
            clamps: true,
            ..Number::Integer(50).into()
        },
        "min(50)",
    ));
    let derived = Derived::from(Operation::new("list").param(Param {
        max,
        ..Param::number("limit")
    }));
    assert_eq!(derived.case("limit/over-max").oracle(), Oracle::Clamp);
}

#[test]
fn an_update_ranks_the_fields_whose_loss_would_hurt_most() {
    let fields = ["colour", "notes", "owner_email", "font", "RecoveryKey"];
    let fields = fields.map(|name| json(Param::string(name).optional()));
    let derived = Derived::from(
        fields
            .into_iter()
            .fold(handler("edit", Action::Update), Operation::param),
    );
    let gated = [
        "-/all-absent",
        "-/anonymous",
        "RecoveryKey/absent",
        "owner_email/absent",
    ];
    assert_eq!(derived.gated(), gated);
}

#[test]
fn a_mutating_route_is_asked_about_anonymous_callers_unless_it_is_open_by_design() {
    let anonymous = |operation| {
        Derived::from(operation)
            .find("-/anonymous")
            .map(|it| it.severity)
    };
    assert_eq!(
        anonymous(handler("purge", Action::Delete)),
        Some(Severity::High)
    );
    assert_eq!(
        anonymous(handler("sign_up", Action::Create)),
        Some(Severity::Low)
    );
    assert_eq!(
        anonymous(handler("vote", Action::Create).auth(Auth::None)),
        None
    );
}

#[test]
fn a_blind_spot_is_a_case_that_no_test_can_claim() {
    let operation = Operation::new("f")
        .param(Param::new("-", ParamKind::Unresolved(Blind::Handler)))
        .param(Param::new(
            "filter.must.any",
            ParamKind::Unresolved(Blind::Cut),
        ));
    let derived = Derived::from(operation);
    assert_eq!(derived.gated(), ["-/unresolved"]);
    assert_eq!(
        derived.case("filter.must.any/unresolved").severity,
        Severity::Low
    );
    assert!(!derived.1.iter().any(Case::can_be_claimed));
}

#[test]
fn a_skip_covers_what_the_param_holds() {
    let lines = Param {
        skip: Some("checked upstream".into()),
        ..Param::collection("lines")
    };
    let operation = Operation::new("f")
        .param(lines)
        .param(Param::number("lines[].qty"));
    let derived = Derived::from(operation.param(Param::number("lines_total")));
    assert_eq!(
        derived.case("lines[].qty/zero").skip_reason(&derived.0),
        Some("checked upstream")
    );
    assert_eq!(
        derived.case("lines_total/zero").skip_reason(&derived.0),
        None
    );
}

#[test]
fn an_inferred_tenant_ranks_high_only_where_a_foreign_object_would_be_off_limits() {
    let rank = |operation: Operation, auth, id: &str| {
        let tenant_scoped = Some(Fact::inferred(true, "an id beside a caller"));
        let param = Param {
            tenant_scoped,
            source: Source::Path,
            ..Param::identifier(id)
        };
        let auth = Some(Fact::inferred(auth, "its extractor"));
        let derived = Derived::from(Operation {
            auth,
            ..operation.param(param)
        });
        derived.case(&format!("{id}/wrong-tenant")).severity
    };
    let read = |path| Operation::new("show").route("GET", path);
    assert_eq!(
        rank(read("/posts/{slug}"), Auth::Required, "slug"),
        Severity::High
    );
    assert_eq!(
        rank(read("/posts/{id}"), Auth::Optional, "id"),
        Severity::Medium
    );
    assert_eq!(
        rank(read("/posts/{slug}"), Auth::Optional, "slug"),
        Severity::Medium
    );
    assert_eq!(
        rank(read("/admin/posts/{id}"), Auth::Required, "id"),
        Severity::Medium
    );
    assert_eq!(
        rank(read("/posts/{id}/admin"), Auth::Required, "id"),
        Severity::High
    );
    assert_eq!(
        rank(handler("follow", Action::Create), Auth::Required, "id"),
        Severity::Medium
    );
}

#[test]
fn a_delete_whose_filters_are_all_optional_is_asked_about_none() {
    let purge = handler("purge", Action::Delete).param(Param::string("older_than").optional());
    assert_eq!(
        Derived::from(purge.clone()).case("-/all-absent").severity,
        Severity::High
    );
    assert!(
        Derived::from(purge.param(Param::identifier("id")))
            .find("-/all-absent")
            .is_none()
    );
}

#[test]
fn a_package_with_no_caller_ranks_lower_only_beside_a_larger_one_that_shows_them() {
    let rank = |internal: usize, guarded: usize| {
        let of = |package: &str, operation| Operation {
            package: package.into(),
            ..operation
        };
        let mut operations = vec![of("agent", handler("purge", Action::Delete)); internal];
        let with_caller = of("api", handler("purge", Action::Delete).auth(Auth::Required));
        operations.extend(vec![with_caller; guarded]);
        let cases = Generators::built_in().cases(&operations);
        cases
            .iter()
            .find(|case| &*case.kind.name == "anonymous")
            .unwrap()
            .severity
    };
    assert_eq!(
        [rank(5, 6), rank(5, 5), rank(4, 9)],
        [Severity::Medium, Severity::High, Severity::High]
    );
}
