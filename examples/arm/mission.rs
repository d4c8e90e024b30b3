//! The mission: what comes first, and what one step hands to the next.

use bt_runtime::prelude::*;

use crate::cell::{Cell, Item, Pose, is_calibrated, is_person_near};
use crate::pick::{Pick, Place};

bt! {
    /// Packs the order, and retreats from anyone who comes near.
    #[cfg_attr(test, scripted)]
    pub(crate) tree Pack for Cell {
        sequence {
            fallback {
                cond(is_calibrated),
                // That calibrating succeeded proves nothing about the condition, so it is checked again.
                sequence { effect(Cell::calibrate), cond(is_calibrated) },
            },
            // The guard is inside the loop, so a retreat starts one item again, and not the order.
            for_each(item: Item in |cell| &cell.order) {
                retry(3) {
                    reactive_fallback {
                        guard(is_person_near) {
                            // A retreat that fails must not fall back to grasping.
                            sequence {
                                force_success {
                                    #[uses(left, right)]
                                    action(Cell::retreat)
                                },
                                running,
                            }
                        },
                        #[after(is_calibrated)]
                        inline(new = |_| Fetch::new(*item)),
                    }
                }
            },
        }
    }

    /// Moves one item from wherever it lies into the box.
    #[requires(!is_person_near)]
    inline tree Fetch(item: Item) for Cell {
        sequence {
            let pose: Pose = action(
                |cell| cell.camera.locate(self.item),
                halt = |cell| cell.camera.cancel(),
            ),
            switch(|_| pose.is_on_the_left(), once) {
                true => sequence {
                    #[uses(arm = left)]
                    inline(new = |_| Pick::new(*pose), on = |cell| &mut cell.left),
                    #[uses(arm = left)]
                    inline(Place::new(), on = |cell| &mut cell.left),
                },
                false => sequence {
                    #[uses(arm = right)]
                    inline(new = |_| Pick::new(*pose), on = |cell| &mut cell.right),
                    #[uses(arm = right)]
                    inline(Place::new(), on = |cell| &mut cell.right),
                },
            },
            effect(|cell| cell.packed.push(self.item)),
        }
    }
}
