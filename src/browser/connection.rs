//! The DevTools protocol: commands with their replies, and each tab's events.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use futures_util::{Sink, SinkExt as _, Stream, StreamExt as _};
use regex::bytes::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::BrowserError;

/// The session of the browser itself.
const ROOT: &str = "";

#[derive(Clone)]
pub(super) struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    routes: Arc<Mutex<Routes>>,
}

#[derive(Default)]
struct Routes {
    last_id: u64,
    /// A session that has ended is removed, which wakes all who wait on it.
    sessions: HashMap<String, Waiting>,
}

#[derive(Default)]
struct Waiting {
    replies: HashMap<u64, oneshot::Sender<Result<Value, String>>>,
    listeners: Vec<mpsc::UnboundedSender<Arc<Event>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    id: Option<u64>,
    session_id: String,
    result: Value,
    error: Option<Value>,
    method: String,
    params: Value,
}

pub(super) struct Event {
    pub(super) method: String,
    pub(super) params: Value,
}

/// Ends when the tab is closed or crashes.
pub(super) type Events = mpsc::UnboundedReceiver<Arc<Event>>;

#[derive(Clone)]
pub(super) struct Session {
    connection: Connection,
    id: String,
}

/// A tab, which is closed when this is dropped.
pub(super) struct Target {
    pub(super) session: Session,
    /// Also the id of its top frame.
    pub(super) id: String,
    private_context: Option<Value>,
}

impl Connection {
    pub(super) fn new(
        incoming: impl Stream<Item = Vec<u8>> + Send + 'static,
        sink: impl Sink<String> + Send + 'static,
    ) -> Self {
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let routes = Routes {
            last_id: 0,
            sessions: HashMap::from([(ROOT.into(), Waiting::default())]),
        };
        let routes = Arc::new(Mutex::new(routes));
        tokio::spawn(async move {
            let mut sink = pin!(sink);
            while let Some(message) = queue.recv().await
                && sink.send(message).await.is_ok()
            {}
        });
        let shared = routes.clone();
        tokio::spawn(async move {
            let mut incoming = pin!(incoming);
            while let Some(bytes) = incoming.next().await {
                match parse(&bytes) {
                    Ok(message) => lock(&shared).deliver(message),
                    Err(error) => {
                        tracing::warn!(%error, "a message from the browser cannot be read")
                    }
                }
            }
            lock(&shared).sessions.clear();
        });
        Self { outgoing, routes }
    }

    pub(super) fn root(&self) -> Session {
        Session {
            connection: self.clone(),
            id: ROOT.into(),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        lock(&self.routes).sessions.contains_key(ROOT)
    }

    /// An empty tab, in the profile or with cookies and storage of its own.
    pub(super) async fn new_tab(&self, is_private: bool) -> Result<Target, BrowserError> {
        let mut wanted = json!({"url": "about:blank"});
        let root = self.root();
        if is_private {
            let context =
                root.send("Target.createBrowserContext", json!({})).await?["browserContextId"]
                    .take();
            root.post(
                "Browser.setDownloadBehavior",
                json!({"behavior": "deny", "browserContextId": context}),
            );
            wanted["browserContextId"] = context;
        }
        let private_context = wanted.get("browserContextId").cloned();
        let id = text(&root.send("Target.createTarget", wanted).await?["targetId"]);
        let attached = root
            .send(
                "Target.attachToTarget",
                json!({"targetId": id, "flatten": true}),
            )
            .await?;
        let session = Session {
            connection: self.clone(),
            id: text(&attached["sessionId"]),
        };
        let mut routes = lock(&self.routes);
        if routes.sessions.contains_key(ROOT) {
            routes
                .sessions
                .insert(session.id.clone(), Waiting::default());
        }
        Ok(Target {
            session,
            id,
            private_context,
        })
    }
}

impl Routes {
    fn deliver(&mut self, message: Message) {
        match message.method.as_str() {
            "Target.detachedFromTarget" => {
                drop(self.sessions.remove(&text(&message.params["sessionId"])))
            }
            "Inspector.targetCrashed" => drop(self.sessions.remove(&message.session_id)),
            _ => {}
        }
        let Some(waiting) = self.sessions.get_mut(&message.session_id) else {
            return;
        };
        if let Some(id) = message.id {
            let reply = message
                .error
                .map_or(Ok(message.result), |error| Err(text(&error["message"])));
            waiting.replies.remove(&id).map(|asker| asker.send(reply));
        } else {
            let event = Arc::new(Event {
                method: message.method,
                params: message.params,
            });
            waiting
                .listeners
                .retain(|listener| listener.send(event.clone()).is_ok());
        }
    }
}

impl Session {
    /// Sends a command at once, so that several can be under way before any is awaited.
    pub(super) fn send(
        &self,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<Value, BrowserError>> + use<> {
        let (asker, reply) = oneshot::channel();
        let mut routes = lock(&self.connection.routes);
        routes.last_id += 1;
        let id = routes.last_id;
        if let Some(waiting) = routes.sessions.get_mut(&self.id) {
            waiting.replies.insert(id, asker);
            let mut message = json!({"id": id, "method": method});
            message["params"] = params;
            if self.id != ROOT {
                message["sessionId"] = self.id.as_str().into();
            }
            let _ = self.connection.outgoing.send(message.to_string());
        }
        async move {
            reply
                .await
                .map_err(|_| BrowserError::Closed)?
                .map_err(|message| BrowserError::Refused { method, message })
        }
    }

    /// Sends a command whose reply is of no interest.
    pub(super) fn post(&self, method: &'static str, params: Value) {
        drop(self.send(method, params));
    }

    /// What the JavaScript `function` gives with the remote `object` as `this`.
    pub(super) async fn apply(
        &self,
        function: &str,
        object: &Value,
    ) -> Result<Value, BrowserError> {
        let call = json!({"functionDeclaration": function, "objectId": object["objectId"], "returnByValue": true});
        self.run_script("Runtime.callFunctionOn", call).await
    }

    async fn run_script(&self, method: &'static str, params: Value) -> Result<Value, BrowserError> {
        let mut outcome = self.send(method, params).await?;
        match outcome.get("exceptionDetails") {
            Some(thrown) => Err(BrowserError::Refused {
                method,
                message: text(&thrown["exception"]["description"]),
            }),
            None => Ok(outcome["result"]["value"].take()),
        }
    }

    /// The events from now on.
    pub(super) fn events(&self) -> Events {
        let (listener, events) = mpsc::unbounded_channel();
        if let Some(waiting) = lock(&self.connection.routes).sessions.get_mut(&self.id) {
            waiting.listeners.push(listener);
        }
        events
    }
}

impl Target {
    /// The value of `script`, run in the top frame where the page's scripts cannot interfere.
    pub(super) async fn evaluate(&self, script: &str) -> Result<Value, BrowserError> {
        let world = json!({"frameId": self.id, "worldName": "sitetools"});
        let context =
            self.session.send("Page.createIsolatedWorld", world).await?["executionContextId"]
                .take();
        let run = json!({"expression": script, "contextId": context, "returnByValue": true, "awaitPromise": true});
        self.session.run_script("Runtime.evaluate", run).await
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        let root = self.session.connection.root();
        match self.private_context.take() {
            Some(context) => root.post(
                "Target.disposeBrowserContext",
                json!({"browserContextId": context}),
            ),
            None => root.post("Target.closeTarget", json!({"targetId": self.id})),
        }
    }
}

/// A field that the protocol defines as a string.
pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn lock(routes: &Mutex<Routes>) -> MutexGuard<'_, Routes> {
    routes.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A page that cuts a text inside an emoji sends half a surrogate pair, which a Rust string cannot hold.
fn parse(bytes: &[u8]) -> serde_json::Result<Message> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.").expect("a valid pattern")
    });
    serde_json::from_slice(bytes).or_else(|_| {
        let mend = |found: &Captures<'_>| found.get(1).map_or(&found[0], |_| br"\ufffd").to_vec();
        serde_json::from_str(&String::from_utf8_lossy(&ESCAPES.replace_all(bytes, mend)))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn half_a_surrogate_pair_does_not_lose_the_message() {
        let message =
            super::parse(br#"{"id":1,"result":"\ud83d\ude00 \\ud83d \ude00\ud83d"}"#).unwrap();
        assert_eq!(message.result, "😀 \\ud83d \u{fffd}\u{fffd}");
    }
}
