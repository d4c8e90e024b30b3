//! A goal server and its client in the style of ROS 2 actions: goal, feedback, result and cancel.
//!
//! Nothing here knows about trees or navigation.

use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

/// A request for work that takes time.
pub(crate) trait Goal: Send + 'static {
    /// What the server works with.
    type Server: 'static;
    type Feedback: Send;
    type Output: Send;

    /// The server's side of the goal. A cancel drops the future.
    fn execute(
        self,
        server: Self::Server,
        feedback: UnboundedSender<Self::Feedback>,
    ) -> impl Future<Output = Result<Self::Output, Aborted>> + Send;
}

/// The server gave up on a goal, for this reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Aborted(pub(crate) &'static str);

enum Request<S> {
    Goal(Box<dyn FnOnce(S) -> JoinHandle<()> + Send>),
    /// Goals are numbered from 0 in the order in which they were sent.
    Cancel(usize),
}

pub(crate) struct Client<S> {
    requests: UnboundedSender<Request<S>>,
    sent: usize,
}

impl<S: 'static> Client<S> {
    pub(crate) fn send<G: Goal<Server = S>>(&mut self, goal: G) -> Handle<G> {
        let (send_feedback, feedback) = mpsc::unbounded_channel();
        let (send_result, result) = oneshot::channel();
        let spawn = |server| {
            let work = goal.execute(server, send_feedback);
            tokio::spawn(async {
                // The client is free to stop listening.
                let _ = send_result.send(work.await);
            })
        };
        // If the server is gone, this drops `send_result`, and the handle reports an abort.
        let _ = self.requests.send(Request::Goal(Box::new(spawn)));
        let id = self.sent;
        self.sent += 1;
        Handle {
            id,
            requests: self.requests.clone(),
            feedback,
            result,
        }
    }
}

/// A goal that has been sent. As in ROS 2, dropping the handle does not cancel the goal.
pub(crate) struct Handle<G: Goal> {
    id: usize,
    requests: UnboundedSender<Request<G::Server>>,
    feedback: UnboundedReceiver<G::Feedback>,
    result: oneshot::Receiver<Result<G::Output, Aborted>>,
}

impl<G: Goal> Handle<G> {
    pub(crate) fn try_feedback(&mut self) -> Option<G::Feedback> {
        self.feedback.try_recv().ok()
    }

    pub(crate) fn try_result(&mut self) -> Option<Result<G::Output, Aborted>> {
        match self.result.try_recv() {
            Ok(result) => Some(result),
            Err(oneshot::error::TryRecvError::Empty) => None,
            Err(oneshot::error::TryRecvError::Closed) => Some(Err(Aborted("the server is gone"))),
        }
    }

    pub(crate) fn cancel(&self) {
        // A server that is gone has nothing left to cancel.
        let _ = self.requests.send(Request::Cancel(self.id));
    }
}

/// What a server knows of one goal.
pub(crate) struct Record {
    task: Option<JoinHandle<()>>,
    pub(crate) cancels: u32,
}

impl Record {
    pub(crate) fn is_live(&self) -> bool {
        self.task.as_ref().is_some_and(|task| !task.is_finished())
    }
}

/// Starts a server. It ends once its client and all handles are dropped, with a record per goal.
pub(crate) fn serve<S: Clone + Send + 'static>(server: S) -> (Client<S>, JoinHandle<Vec<Record>>) {
    let (requests, mut inbox) = mpsc::unbounded_channel();
    let task = tokio::spawn(async move {
        let mut records = Vec::new();
        while let Some(request) = inbox.recv().await {
            match request {
                Request::Goal(spawn) => {
                    let task = Some(spawn(server.clone()));
                    records.push(Record { task, cancels: 0 });
                }
                Request::Cancel(id) => {
                    records[id].cancels += 1;
                    if let Some(task) = records[id].task.take() {
                        task.abort();
                        // The next goal may want the same motors, so this one has to be over.
                        let _ = task.await;
                    }
                }
            }
        }
        records
    });
    (Client { requests, sent: 0 }, task)
}
