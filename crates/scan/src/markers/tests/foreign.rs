//! Which tests in other languages run. `§` stands for a comment with a claim.

use super::{assert_met, assert_void};

fn file(extension: &str, text: &str) -> String {
    let opener = if matches!(extension, "py" | "rb" | "feature") {
        "#"
    } else {
        "//"
    };
    let text = text.replace('§', &format!("{opener} adversarial-case: op/n/zero"));
    format!(
        "//- src/lib.rs\n//- adversarial.toml\nclaims.paths = ['e2e']\n//- e2e/a.{extension}\n{text}\n"
    )
}

#[test]
fn a_test_that_runs_claims_its_case() {
    for (extension, text) in [
        ("py", "§\ndef test_a(api):\n    assert api.get(skip=5).ok"),
        (
            "py",
            "def test_a(answer):\r\n    assert answer == 404  §\r\n",
        ),
        (
            "py",
            "@pytest.mark.skip\ndef test_b():\n    go()\n\n§\n@pytest.mark.slow\nasync def test_a(\n    api,\n) -> None:\n    await go()",
        ),
        (
            "py",
            "def test_b():\n    pytest.skip()\n\nclass TestA:\n    §\n    def test_a(self): go()",
        ),
        (
            "py",
            "@pytest.mark.parametrize('n', [\n    pytest.param(1, marks=pytest.mark.skip),\n    0,  §\n])\ndef test_a(n):\n    go(n)",
        ),
        (
            "js",
            "describe('a', () => {\n  it.skip('b', () => {\n    go()\n  })\n  it.todo('c')\n  §\n  it('a', async () => {\n    await api.get({\n      skip: 10,\n    }).skip(1)\n  })\n})",
        ),
        (
            "js",
            "/**\n * adversarial-case: op/n/zero\n */\ntest('a', { skip: false }, refusesZero)",
        ),
        (
            "ts",
            "§\ntest.only('a', () => go(`it.skip(`))\ntest('b', () => go())",
        ),
        (
            "go",
            "§\nfunc TestA(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tget(t)\n}\nfunc TestB(t *testing.T) { t.Skip() }",
        ),
        (
            "go",
            "func TestA(t *testing.T) {\n\tif err != nil {\n\t\treturn\n\t}\n\trows := []row{\n\t\t{0, 422}, §\n\t}\n}",
        ),
    ] {
        assert_met(&file(extension, text));
    }
}

#[test]
fn a_skipped_test_claims_nothing() {
    for (extension, text) in [
        (
            "py",
            "@pytest.mark.skipif(\n    WINDOWS,\n    reason='x',\n)\n@other\n§\ndef test_a():\n    go()",
        ),
        (
            "py",
            "§\n@other(\n    1,\n)\n@unittest.expectedFailure\ndef test_a():\n    go()",
        ),
        (
            "py",
            "@unittest.skipUnless(DB, 'x')\nclass TestA:\n    def test_a(self):\n        go()  §",
        ),
        (
            "py",
            "pytestmark = [\n    pytest.mark.xfail,\n]\n§\ndef test_a():\n    go()",
        ),
        (
            "py",
            "if not DB:\n    pytest.skip('x', allow_module_level=True)\n§\ndef test_a():\n    go()",
        ),
        (
            "py",
            "§\ndef test_a(self):\n    go()\n    if slow:\n        self.skipTest('x')",
        ),
        ("py", "§\ndef test_a():\n    raise unittest.SkipTest('x')"),
        (
            "py",
            "@pytest.mark.parametrize('n', [\n    pytest.param(0, marks=pytest.mark.skip),  §\n])\ndef test_a(n):\n    go(n)",
        ),
        (
            "js",
            "describe.skip('a', () => {\n§\nit('a', () => go())\n})",
        ),
        (
            "js",
            "xdescribe('a', () => {\n  it('a', () => {\n    go() §\n  })\n})",
        ),
        ("js", "§\nit.skip.each([1])('a', (n) => go(n))"),
        ("js", "§\ntest('a', { todo: 'later' }, () => go())"),
        ("js", "§\nit('a', function () {\n  this.skip()\n  go()\n})"),
        ("js", "§\nit('a', () => go())\nit.only('b', () => go())"),
        (
            "ts",
            "test.describe('a', () => {\n  test.fixme()\n  §\n  test('a', () => go())\n})",
        ),
        (
            "go",
            "§\nfunc TestA(t *testing.T) {\n\tif url == \"\" { t.Skipf(\"x\") }\n\tget(t)\n}",
        ),
        (
            "go",
            "//go:build ignore\n§\nfunc TestA(t *testing.T) { get(t) }",
        ),
        (
            "java",
            "class A {\n  @Disabled(\"x\")\n  @Test\n  §\n  void a() {\n    go();\n  }\n}",
        ),
        ("rb", "§\nxit 'refuses' do\n  go\nend"),
        ("feature", "@wip\nScenario: zero\n  When I send 0 §"),
    ] {
        assert_void(&file(extension, text), "ignored");
    }
}

#[test]
fn an_unwritten_test_claims_nothing() {
    for (extension, text) in [
        (
            "py",
            "§\ndef test_a(api):\n    '''Sends\n    zero(0).'''\n    ...",
        ),
        (
            "py",
            "§\ndef test_a(\n    api,\n):\n    print('later')\n    assert True",
        ),
        ("py", "§\ndef test_a(api): raise NotImplementedError"),
        ("js", "§\nit('has no body')"),
        (
            "js",
            "§\ntest('a', async ({ page }) => {\n  // go()\n  expect(1).toBe(1)\n})",
        ),
        (
            "js",
            "§\ntest(\n  'a long title',\n  async ({ page }) => {},\n)",
        ),
        (
            "go",
            "§\nfunc TestA(t *testing.T) {\n\tt.Parallel()\n\tt.Log(\"later\")\n}",
        ),
    ] {
        assert_void(&file(extension, text), "can check nothing");
    }
}

#[test]
fn a_comment_on_no_test_claims_nothing() {
    for (extension, text, why) in [
        (
            "py",
            "def test_a():\n    go()\n    return\n    go(0)  §",
            "never reached",
        ),
        ("py", "§\ndef disabled_test_a():\n    go()", "not a test"),
        ("py", "§\n# def test_a():", "no live code"),
        ("js", "it('a', () => {\n  go()\n  §\n})", "no live code"),
        ("py", "# go(0)  §", "[]"),
        ("py", "x = '§'", "[]"),
        ("py", "'''\n§\ngo(0)\n'''", "[]"),
        ("js", "/*\n§\ngo(0)\n*/", "[]"),
        ("js", "const a = `\n§\ngo(0)`", "[]"),
    ] {
        assert_void(&file(extension, text), why);
    }
}
