//! Guards that take cover, in an app whose frames last 100 ms.

use std::cell::RefCell;
use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_ecs::error::FallbackErrorHandler;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryItem;
use bevy_ecs::system::SystemParamItem;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bt_bevy::{Agent, TreeContext};
use bt_runtime::prelude::*;

pub(crate) const FRAME: Duration = Duration::from_millis(100);

/// How many more halts it takes to brake.
#[derive(Component, Default)]
pub(crate) struct Speed(pub(crate) u8);

#[derive(Component, Default)]
pub(crate) struct Cover {
    pub(crate) holder: Option<Entity>,
}

#[derive(Resource, Default)]
pub(crate) struct Log(Vec<&'static str>);

pub(crate) struct Guard<'a> {
    pub(crate) agent: Agent<'a>,
    pub(crate) speed: Mut<'a, Speed>,
    pub(crate) covers: Query<'a, 'a, (Entity, &'static mut Cover)>,
    log: &'a mut Log,
}

impl TreeContext for Guard<'_> {
    type Data = &'static mut Speed;
    type Params = (
        Query<'static, 'static, (Entity, &'static mut Cover)>,
        ResMut<'static, Log>,
    );
    type Borrowed<'a> = Guard<'a>;

    fn borrow<'a>(
        agent: Agent<'a>,
        speed: QueryItem<'a, '_, Self::Data>,
        (covers, log): &'a mut SystemParamItem<'_, '_, Self::Params>,
    ) -> Guard<'a> {
        Guard {
            agent,
            speed,
            covers: covers.reborrow(),
            log,
        }
    }
}

impl Clock for Guard<'_> {
    fn now(&self) -> Duration {
        self.agent.now
    }
}

impl Guard<'_> {
    pub(crate) fn note(&mut self, what: &'static str) {
        self.log.0.push(what);
    }

    pub(crate) fn reserve(&mut self) -> Option<Entity> {
        let (entity, mut cover) = self.covers.iter_mut().find(|it| it.1.holder.is_none())?;
        cover.holder = Some(self.agent.entity);
        self.note("reserve");
        Some(entity)
    }

    pub(crate) fn free(&mut self, cover: Entity) {
        let holder = self.covers.get_mut(cover).unwrap().1.holder.take();
        assert_eq!(holder, Some(self.agent.entity));
        self.note("free");
    }

    pub(crate) fn brake(&mut self) -> bool {
        let speed = self.speed.0;
        self.speed.0 = speed.saturating_sub(1);
        speed == 0
    }
}

pub(crate) fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Log>();
    app.world_mut().spawn(Cover::default());
    app
}

/// What has been noted since the last call.
pub(crate) fn log(app: &mut App) -> String {
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().0).join(" ")
}

thread_local! {
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// What Bevy's error handler is told while `act` changes the world.
pub(crate) fn errors_of(app: &mut App, act: impl FnOnce(&mut World)) -> Vec<String> {
    app.insert_resource(FallbackErrorHandler(|error, _| {
        ERRORS.with_borrow_mut(|errors| errors.push(error.to_string()));
    }));
    act(app.world_mut());
    ERRORS.take()
}
