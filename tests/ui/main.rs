//! What the compiler says about each mistake. After changing a message, run with
//! `TRYBUILD=overwrite` and read the difference.

#[test]
fn each_mistake_gets_its_message() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("syntax/*.rs");
    cases.compile_fail("checks/*.rs");
    // These are rustc's words, and may change with its version.
    cases.compile_fail("types/*.rs");
    cases.compile_fail("inline/*.rs");
    cases.compile_fail("values/*.rs");
    cases.compile_fail("saving/*.rs");
    cases.compile_fail("faults/*.rs");
}
