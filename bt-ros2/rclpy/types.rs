//! Declared and generated types, against the installed definitions.

use bt_ros2::{ActionType, Error, MessageType, ServiceType};
use serde::{Deserialize, Serialize};

use crate::calls::block_on;
use crate::generated::Fibonacci;
use crate::generated::types::test_msgs;
use crate::robot::{PATIENT, ms};
use crate::server::{Domain, wait_for};
use crate::services::BasicTypes;
use crate::topics::{message, order};

#[test]
fn the_manual_shows_the_generated_types_as_they_are_compiled() {
    let (_heading, example) = include_str!("generated.rs").split_once("\n\n").unwrap();
    assert!(include_str!("../MANUAL.md").contains(example));
}

#[test]
#[ignore = "needs .ci/ros2"]
fn generated_types_and_types_without_fields_work_as_they_are() {
    let domain = Domain::new();
    let (_server, ros) = (domain.server(""), domain.node());
    ros.action_client::<Fibonacci>("work", PATIENT).unwrap();
    ros.publisher::<test_msgs::Builtins>("times").unwrap();
    let ping = ros
        .service_client::<test_msgs::Empty>("ping", PATIENT)
        .unwrap();
    assert_eq!(
        block_on(ping.call(test_msgs::EmptyRequest {})),
        Ok(test_msgs::EmptyResponse {})
    );
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_type_that_differs_or_is_missing_is_refused() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Xy {
        y: f64,
        x: f64,
        z: f64,
    }
    message!(Swapped(Xy) = "geometry_msgs/msg/Point");
    message!(Double(f64) = "std_msgs/msg/Float32");
    message!(Longer((i32, i32)) = "std_msgs/msg/Int32");
    message!(Wide(String) = "test_msgs/msg/WStrings");
    message!(NoPackage(u8) = "no_such_msgs/msg/Thing");
    message!(NoType(u8) = "std_msgs/msg/Thing");
    struct Wrong;
    impl ActionType for Wrong {
        const NAME: &'static str = "test_msgs/action/Fibonacci";
        type Goal = i32;
        type Result = Vec<i32>;
        type Feedback = Vec<u32>;
    }
    impl ServiceType for Wrong {
        const NAME: &'static str = BasicTypes::NAME;
        type Request = BasicTypes;
        type Response = bool;
    }

    let ros = Domain::new().node();
    let errors = [
        (
            ros.subscription::<Swapped>("a").unwrap_err(),
            "it has `y: f64` in the place of `x: f64`",
        ),
        (
            ros.queue::<Double>("a").unwrap_err(),
            "it has `f64` where the definition has `data: f32`",
        ),
        (
            ros.publisher::<Longer>("a").unwrap_err(),
            "after the definition's last field",
        ),
        (ros.publisher::<Wide>("a").unwrap_err(), "is not supported"),
        (
            ros.publisher::<NoPackage>("a").unwrap_err(),
            "install or build its package",
        ),
        (
            ros.publisher::<NoType>("a").unwrap_err(),
            "cannot load the type `std_msgs/msg/Thing`",
        ),
        (
            ros.action_client::<Wrong>("a", PATIENT).unwrap_err(),
            "Fibonacci_Feedback",
        ),
        (
            ros.action_server::<Wrong>("a").unwrap_err(),
            "`sequence: i32`",
        ),
        (
            ros.service_client::<Wrong>("a", PATIENT).unwrap_err(),
            "it lacks `byte_value: u8`",
        ),
    ];
    for (error, words) in errors {
        assert!(error.to_string().contains(words), "{error}");
    }
}

type Numbers<A, B, C, D, E, F, G, H, I, J, K> = ((A, B, B, C, D, E, B), (F, G, H, I, J, K));
type Plain = Numbers<bool, u8, f32, f64, i8, i16, u16, i32, u32, i64, u64>;
type Three<T> = [T; 3];

/// The three nested messages of `MultiNested` differ only in what holds their items.
macro_rules! lists {
    ($name:ident of $list:ident) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        struct $name {
            numbers: lists!(@numbers $list),
            texts: $list<String>,
            nested: ($list<Plain>, $list<()>, $list<Plain>),
            numbers_with_defaults: lists!(@numbers $list),
            texts_with_defaults: $list<String>,
            last: i32,
        }
    };
    (@numbers $list:ident) => {
        Numbers<$list<bool>, $list<u8>, $list<f32>, $list<f64>, $list<i8>, $list<i16>, $list<u16>, $list<i32>, $list<u32>, $list<i64>, $list<u64>>
    };
}

lists!(Arrays of Three);
lists!(Sequences of Vec);

/// It has every kind of field in every kind of list, at every alignment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct MultiNested {
    arrays: (Three<Arrays>, Three<Sequences>, Three<Sequences>),
    bounded: (Vec<Arrays>, Vec<Sequences>, Vec<Sequences>),
    unbounded: (Vec<Arrays>, Vec<Sequences>, Vec<Sequences>),
}

impl MessageType for MultiNested {
    const NAME: &'static str = "test_msgs/msg/MultiNested";
}

#[test]
#[ignore = "needs .ci/ros2"]
fn a_large_nested_message_comes_back_as_it_was_and_one_past_a_bound_is_refused() {
    let domain = Domain::new();
    let (_server, ros) = (domain.server(""), domain.node());
    let (shout, echo) = (
        ros.publisher("shout").unwrap(),
        ros.subscription::<MultiNested>("echo").unwrap(),
    );
    let mut message = MultiNested::default();
    let mut sequences = Sequences {
        texts: vec!["é".into(), String::new()],
        last: -7,
        ..Sequences::default()
    };
    sequences.numbers.0.1 = vec![1, 2, 3];
    sequences.numbers.0.4 = vec![0.5];
    sequences.numbers.1.5 = vec![u64::MAX];
    sequences.nested.1 = vec![(); 2];
    message.arrays.0[2].numbers.1.4 = [-1, 0, 1];
    message.bounded.1 = vec![sequences.clone(); 3];
    message.unbounded.2 = vec![sequences; 5];
    order(&shout, &message, || echo.fresh(ms(60_000)).is_some());
    assert_eq!(*wait_for(|| echo.latest()).message, message);

    message.bounded.1.push(Sequences::default());
    assert!(matches!(shout.publish(message), Err(Error::Middleware(_))));
}
