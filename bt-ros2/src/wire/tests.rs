use std::num::NonZeroU8;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Blank, Shape, decode, encode};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Nothing {}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Route {
    nothing: Nothing,
    name: String,
    points: Vec<Point>,
    laps: u16,
}

fn difference<T: DeserializeOwned, Definition: DeserializeOwned>() -> Option<String> {
    Shape::of::<T>()
        .unwrap()
        .difference_from(&Shape::of::<Definition>().unwrap())
}

#[test]
fn each_field_is_aligned_to_its_size_and_no_fields_take_a_byte() {
    let route = Route {
        name: "é".into(),
        points: vec![Point { x: 2.0, y: 0.0 }],
        laps: 3,
        ..Route::default()
    };
    let expected: [&[u8]; 7] = [
        &[0, 1, 0, 0],
        &[0, 0, 0, 0],
        &[3, 0, 0, 0, 0xc3, 0xa9, 0, 0],
        &[1, 0, 0, 0],
        &[0, 0, 0, 0, 0, 0, 0, 0x40],
        &[0; 8],
        &[3, 0],
    ];
    let bytes = encode(&route).unwrap();
    assert_eq!(bytes, expected.concat());
    assert_eq!(decode(&bytes), Ok(route));
    for length in 0..bytes.len() {
        assert!(decode::<Route>(&bytes[..length]).is_err());
    }
}

#[test]
fn a_blank_reads_as_zeros() {
    let blank = encode(&Blank(&Shape::of::<Route>().unwrap())).unwrap();
    assert_eq!(decode(&blank), Ok(Route::default()));
}

#[test]
fn names_and_nesting_are_free() {
    assert_eq!(
        difference::<(u8, String, Vec<[f64; 2]>, u16), Route>(),
        None
    );
    assert_eq!(difference::<(NonZeroU8, NonZeroU8), [u8; 2]>(), None);
}

#[test]
#[expect(dead_code, reason = "only the shapes are used")]
fn each_difference_is_named() {
    #[derive(Deserialize)]
    struct Swapped {
        y: f64,
        x: f64,
    }
    #[derive(Deserialize)]
    struct Renamed {
        corners: Vec<Swapped>,
    }
    #[derive(Deserialize)]
    struct Polygon {
        points: Vec<Point>,
    }

    let differences = [
        difference::<Swapped, Point>(),
        difference::<Renamed, Polygon>(),
        difference::<(f64, f32), Point>(),
        difference::<f64, Point>(),
        difference::<(Point, bool), Point>(),
        difference::<Vec<f64>, Point>(),
    ];
    let expected = [
        "it has `y: f64` in the place of `x: f64`",
        "it has `corners.y: f64` in the place of `points.x: f64`",
        "it has `f32` where the definition has `y: f64`",
        "it lacks `y: f64`",
        "it has `bool` after the definition's last field",
        "it has `Vec<..>` where the definition has `x: f64`",
    ];
    assert_eq!(differences.map(Option::unwrap), expected);
}

#[test]
#[expect(dead_code, reason = "only the shapes are used")]
fn what_no_message_can_hold_is_refused() {
    #[derive(Deserialize)]
    struct Maybe {
        id: u8,
        speed: Option<f32>,
    }
    #[derive(Deserialize)]
    struct Tree {
        id: u8,
        children: Vec<Tree>,
    }

    let errors = [
        Shape::of::<Maybe>().unwrap_err(),
        Shape::of::<Tree>().unwrap_err(),
        encode(&"a\0b").unwrap_err(),
    ];
    let expected = [
        "at `speed`: a ROS 2 message cannot hold an `Option`",
        "at `children`: a ROS 2 message cannot hold itself",
        "a ROS 2 message cannot hold a string with a zero byte",
    ];
    assert_eq!(errors.map(|error| error.to_string()), expected);
}
