//! A `for_each` whose list changes either visits every item or fails.

use bt_runtime::prelude::*;
use serde::{Deserialize, Serialize};

struct Shop {
    orders: Vec<u8>,
    served: Vec<u8>,
    /// What happens to the list when the first order is served.
    change: Option<fn(&mut Vec<u8>)>,
}

impl Shop {
    fn serve(&mut self, order: u8) {
        self.served.push(order);
        if let Some(change) = self.change.take() {
            change(&mut self.orders);
        }
    }
}

bt! {
    #[derive(Serialize, Deserialize)]
    tree Slice for Shop { for_each(order: u8 in |s| &s.orders) { effect(|s| s.serve(*order)) } }

    // Its length is not known, and its items have no `Hash`.
    tree Floats for Shop {
        for_each(order: (u8, f32) in |s| s.orders.iter().filter(|it| **it > 0).map(|&it| (it, 0.0))) {
            effect(|s| s.serve(order.0))
        }
    }
}

fn shop(change: Option<fn(&mut Vec<u8>)>) -> Shop {
    Shop {
        orders: vec![1, 2, 3, 4],
        served: Vec::new(),
        change,
    }
}

/// What is served, unless the loop fails.
fn finish(mut tree: impl Behavior<Shop>, mut shop: Shop) -> Option<Vec<u8>> {
    let status =
        std::iter::repeat_with(|| tree.tick(&mut shop)).find(|&status| status != Status::Running);
    (status == Some(Status::Success)).then_some(shop.served)
}

#[test]
fn a_list_that_shrinks_fails_the_loop() {
    let changes: [fn(&mut Vec<u8>); 3] = [
        |list| list.retain(|&it| it != 1),
        |list| _ = list.swap_remove(0),
        |list| list.truncate(1),
    ];
    for change in changes {
        assert_eq!(finish(Slice::new(), shop(Some(change))), None);
        assert_eq!(finish(Floats::new(), shop(Some(change))), None);
    }
}

#[test]
fn so_does_one_whose_items_move() {
    let changes: [fn(&mut Vec<u8>); 4] = [
        |list| *list = vec![2, 3, 4, 5],
        |list| list.insert(0, 9),
        |list| list.reverse(),
        |list| list.rotate_right(2),
    ];
    for change in changes {
        assert_eq!(finish(Slice::new(), shop(Some(change))), None);
    }
}

#[test]
fn items_may_be_added_at_the_end_or_changed_where_they_stand() {
    let served = |change| finish(Slice::new(), shop(Some(change))).unwrap();
    assert_eq!(served(|list| list.push(5)), [1, 2, 3, 4, 5]);
    assert_eq!(served(|list| list[0] = 2), [1, 2, 3, 4]);
    assert_eq!(served(|list| *list = vec![10, 20, 30, 40]), [1, 20, 30, 40]);
    assert_eq!(served(Vec::clear), [1]);
}

#[test]
fn items_of_several_words_are_known_again() {
    bt! {
        tree Greet for Vec<(String, u64)> {
            for_each(_guest: (String, u64) in |guests| guests) { success }
        }
    }
    let pairs = [
        [("Ann", 0), ("Anna", 0)],
        [("Anna Lee", 0), ("Anna Lea", 0)],
        [("", 1 << 32), ("", 1)],
    ];
    for pair in pairs {
        let mut guests = pair.map(|(name, seat)| (name.to_owned(), seat)).to_vec();
        let mut tree = Greet::new();
        assert_eq!(tree.tick(&mut guests), Status::Running);
        guests.swap(0, 1);
        assert_eq!(tree.tick(&mut guests), Status::Failure, "{pair:?}");
    }
}

#[test]
fn a_shift_between_a_save_and_the_next_round_is_noticed() {
    let (mut tree, mut shop) = (Slice::new(), shop(None));
    tree.tick(&mut shop);
    let loaded: Slice = serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap();
    shop.orders.rotate_left(1);
    assert_eq!(finish(loaded, shop), None);
}

#[test]
fn a_list_may_have_no_end() {
    bt! { tree Count for u32 { for_each(n: u32 in |_| (0..).filter(|n| n % 2 == 1)) { cond(|limit| *n < *limit) } } }
    let mut tree = Count::new();
    assert_eq!(
        [(); 3].map(|()| tree.tick(&mut 4)),
        [Status::Running, Status::Running, Status::Failure]
    );
}
