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
    dispatcher: Arc<Mutex<Dispatcher>>,
}

/// Hands each message from the browser to whoever waits for it.
#[derive(Default)]
struct Dispatcher {
    last_id: u64,
    /// A session that has ended is removed, which wakes all who wait on it.
    sessions: HashMap<String, Recipients>,
}

#[derive(Default)]
struct Recipients {
    replies: HashMap<u64, oneshot::Sender<Result<Value, String>>>,
    listeners: Vec<mpsc::UnboundedSender<Arc<Event>>>,
    last_event: u64,
}

/// A reply if it has an id, and otherwise an event.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Incoming {
    id: Option<u64>,
    session_id: String,
    result: Value,
    error: Option<Value>,
    method: String,
    params: Value,
}

pub(super) struct Event {
    /// Counts the events of its session, from 1.
    pub(super) number: u64,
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
        let dispatcher = Dispatcher {
            last_id: 0,
            sessions: HashMap::from([(ROOT.into(), Recipients::default())]),
        };
        let dispatcher = Arc::new(Mutex::new(dispatcher));
        tokio::spawn(async move {
            let mut sink = pin!(sink);
            while let Some(message) = queue.recv().await {
                if sink.send(message).await.is_err() {
                    break;
                }
            }
        });
        let shared = dispatcher.clone();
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
        Self {
            outgoing,
            dispatcher,
        }
    }

    pub(super) fn root(&self) -> Session {
        Session {
            connection: self.clone(),
            id: ROOT.into(),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        lock(&self.dispatcher).sessions.contains_key(ROOT)
    }

    /// An empty tab in the browser's profile.
    pub(super) async fn new_tab(&self) -> Result<Target, BrowserError> {
        self.new_target(None).await
    }

    /// An empty tab with cookies and storage of its own.
    pub(super) async fn new_private_tab(&self) -> Result<Target, BrowserError> {
        let root = self.root();
        let mut created = root.send("Target.createBrowserContext", json!({})).await?;
        let context = created["browserContextId"].take();
        root.post(
            "Browser.setDownloadBehavior",
            json!({"behavior": "deny", "browserContextId": context}),
        );
        self.new_target(Some(context)).await
    }

    async fn new_target(&self, private_context: Option<Value>) -> Result<Target, BrowserError> {
        let root = self.root();
        let mut params = json!({"url": "about:blank"});
        if let Some(context) = &private_context {
            params["browserContextId"] = context.clone();
        }
        let id = text(&root.send("Target.createTarget", params).await?["targetId"]);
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
        let mut dispatcher = lock(&self.dispatcher);
        if dispatcher.sessions.contains_key(ROOT) {
            dispatcher
                .sessions
                .insert(session.id.clone(), Recipients::default());
        }
        Ok(Target {
            session,
            id,
            private_context,
        })
    }
}

impl Dispatcher {
    fn deliver(&mut self, message: Incoming) {
        match message.method.as_str() {
            "Target.detachedFromTarget" => {
                self.sessions.remove(&text(&message.params["sessionId"]));
            }
            "Inspector.targetCrashed" => {
                self.sessions.remove(&message.session_id);
            }
            _ => {}
        }
        let Some(recipients) = self.sessions.get_mut(&message.session_id) else {
            return;
        };
        if let Some(id) = message.id {
            let reply = match message.error {
                Some(error) => Err(text(&error["message"])),
                None => Ok(message.result),
            };
            if let Some(asker) = recipients.replies.remove(&id) {
                let _ = asker.send(reply);
            }
        } else {
            recipients.last_event += 1;
            let event = Arc::new(Event {
                number: recipients.last_event,
                method: message.method,
                params: message.params,
            });
            recipients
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
        let reply = self.enqueue(method, params);
        async move {
            reply
                .await
                .map_err(|_| BrowserError::Closed)?
                .map_err(|message| BrowserError::Refused { method, message })
        }
    }

    /// Sends a command whose reply is of no interest.
    pub(super) fn post(&self, method: &'static str, params: Value) {
        self.enqueue(method, params);
    }

    /// If the session has ended, nothing is sent and the receiver is closed.
    fn enqueue(
        &self,
        method: &'static str,
        params: Value,
    ) -> oneshot::Receiver<Result<Value, String>> {
        let (asker, reply) = oneshot::channel();
        let mut dispatcher = lock(&self.connection.dispatcher);
        dispatcher.last_id += 1;
        let id = dispatcher.last_id;
        if let Some(recipients) = dispatcher.sessions.get_mut(&self.id) {
            recipients.replies.insert(id, asker);
            let mut message = json!({"id": id, "method": method});
            message["params"] = params;
            if self.id != ROOT {
                message["sessionId"] = self.id.as_str().into();
            }
            let _ = self.connection.outgoing.send(message.to_string());
        }
        reply
    }

    /// What the JavaScript `function` gives with the remote `object` as `this`.
    pub(super) async fn apply(
        &self,
        function: &str,
        object: &Value,
    ) -> Result<Value, BrowserError> {
        let call = json!({
            "functionDeclaration": function,
            "objectId": object["objectId"],
            "returnByValue": true,
        });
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

    /// The number of the latest event to have arrived, or 0.
    pub(super) fn last_event(&self) -> u64 {
        let dispatcher = lock(&self.connection.dispatcher);
        let recipients = dispatcher.sessions.get(&self.id);
        recipients.map_or(0, |recipients| recipients.last_event)
    }

    /// The events from now on.
    pub(super) fn events(&self) -> Events {
        let (listener, events) = mpsc::unbounded_channel();
        if let Some(recipients) = lock(&self.connection.dispatcher).sessions.get_mut(&self.id) {
            recipients.listeners.push(listener);
        }
        events
    }
}

impl Target {
    /// The value of `script`, run in the top frame where the page's scripts cannot interfere.
    pub(super) async fn evaluate(&self, script: &str) -> Result<Value, BrowserError> {
        let params = json!({"frameId": self.id, "worldName": "sitetools"});
        let world = self
            .session
            .send("Page.createIsolatedWorld", params)
            .await?;
        let run = json!({
            "expression": script,
            "contextId": world["executionContextId"],
            "returnByValue": true,
            "awaitPromise": true,
        });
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

fn lock(dispatcher: &Mutex<Dispatcher>) -> MutexGuard<'_, Dispatcher> {
    dispatcher.lock().unwrap_or_else(PoisonError::into_inner)
}

fn parse(bytes: &[u8]) -> serde_json::Result<Incoming> {
    serde_json::from_slice(bytes).or_else(|_| serde_json::from_str(&without_lone_surrogates(bytes)))
}

/// Replaces each half of a surrogate pair that stands alone, which a Rust string cannot hold. A
/// page sends one when it cuts a text inside an emoji.
fn without_lone_surrogates(json: &[u8]) -> String {
    // Whole pairs and other escapes are matched too, so that no part of them is taken for a half.
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\ud[89ab]..\\ud[c-f]..|(?<lone>\\ud[89a-f]..)|\\.")
            .expect("a valid pattern")
    });
    let mended = ESCAPE.replace_all(json, |escape: &Captures<'_>| {
        if escape.name("lone").is_some() {
            br"\ufffd".to_vec()
        } else {
            escape[0].to_vec()
        }
    });
    String::from_utf8_lossy(&mended).into_owned()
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
