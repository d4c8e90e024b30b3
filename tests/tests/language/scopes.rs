//! The trees under `lints/`, which compile in hostile scopes, also do their work there.

const SAMPLE: [u32; 9] = [16, 12, 3, 6, 0, 0, 8, 7, 0];
const FRAGMENTS: [u32; 3] = [16, 42, 126];

macro_rules! edition {
    ($test:ident, $library:ident) => {
        #[test]
        fn $test() {
            assert_eq!($library::plain::distances(), SAMPLE.map(Some));
            assert_eq!($library::bare::distances(), SAMPLE.map(Some));
            assert_eq!($library::shadowed::distances(), SAMPLE.map(Some));
            assert_eq!($library::fragments::distances(), FRAGMENTS.map(Some));
        }
    };
}

edition!(edition_2021, bt_lints_2021);
edition!(edition_2024, bt_lints_2024);
