//! An application's own tools.

use std::sync::Arc;

use http::request::Parts;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::config::{Config, PathPatterns, ToolName};
use crate::tools::{Access, AppTool, ToolError};

/// A tool that is an async function of the application's state and one typed argument.
///
/// The argument's schema, with its doc comments as descriptions, is what agents see, and calls are
/// checked against it before the function runs.
///
/// ```
/// use sitetools::{Tool, ToolError};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Parcel {
///     /// In kilograms.
///     weight: f64,
/// }
///
/// async fn quote(rate: f64, parcel: Parcel) -> Result<f64, ToolError> {
///     if parcel.weight > 30.0 {
///         return Err(ToolError::invalid_argument("weight must be at most 30"));
///     }
///     Ok(parcel.weight * rate)
/// }
///
/// let tool = Tool::public("quote_shipping", "The price of sending a parcel.", 1.5, quote)
///     .when("/shop/**");
/// ```
pub struct Tool {
    tool: AppTool,
    when: Vec<String>,
}

impl Tool {
    /// A tool that reads what anyone may see. It is offered over MCP too.
    pub fn public<S, A, R, F>(
        name: &str,
        description: &str,
        state: S,
        handler: impl Fn(S, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        S: Clone + Send + Sync + 'static,
        A: DeserializeOwned + JsonSchema,
        R: Serialize,
        F: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        Self::new(name, description, Access::Public, move |_, arguments| {
            Some(handler(state.clone(), arguments))
        })
    }

    /// A tool that reads with the visitor's session. It gets the head of their request, with its
    /// cookies and extensions, and is never offered over MCP.
    pub fn session<S, A, R, F>(
        name: &str,
        description: &str,
        state: S,
        handler: impl Fn(S, Parts, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        S: Clone + Send + Sync + 'static,
        A: DeserializeOwned + JsonSchema,
        R: Serialize,
        F: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        Self::new(
            name,
            description,
            Access::Session,
            move |request, arguments| Some(handler(state.clone(), request?, arguments)),
        )
    }

    /// Like [`Tool::session`], for a tool that changes something. The person confirms each call
    /// in the page, and requests from other sites are refused.
    pub fn changing<S, A, R, F>(
        name: &str,
        description: &str,
        state: S,
        handler: impl Fn(S, Parts, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        S: Clone + Send + Sync + 'static,
        A: DeserializeOwned + JsonSchema,
        R: Serialize,
        F: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        let mut changing = Self::session(name, description, state, handler);
        changing.tool.access = Access::Change;
        changing
    }

    /// Offers the tool only on pages that match `pattern` or another one given here. `*` matches
    /// within a segment and `**` across segments. This keeps tool lists short; it guards nothing.
    #[must_use]
    pub fn when(mut self, pattern: &str) -> Self {
        self.when.push(pattern.into());
        self
    }

    /// `start` gives `None` if the tool needs the visitor's request and the call has none.
    fn new<A, R, F>(
        name: &str,
        description: &str,
        access: Access,
        start: impl Fn(Option<Parts>, A) -> Option<F> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize,
        F: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        let handler = move |arguments: Value, request: Option<Parts>| {
            let started = match serde_json::from_value(arguments) {
                Ok(arguments) => start(request, arguments)
                    .ok_or_else(|| ToolError::not_found("this tool runs only in a visitor's tab")),
                Err(error) => Err(ToolError::invalid_argument(error.to_string())),
            };
            Box::pin(async move {
                let result = started?.await?;
                serde_json::to_value(result).map_err(|error| {
                    ToolError::unavailable(format!("the result is not JSON: {error}"))
                })
            }) as _
        };
        Self {
            tool: AppTool {
                name: name.into(),
                description: description.into(),
                input: input_schema::<A>(),
                when: PathPatterns::default(),
                access,
                handler: Arc::new(handler),
            },
            when: Vec::new(),
        }
    }

    pub(super) fn checked(self, config: &Config) -> Result<AppTool, String> {
        let Self { mut tool, when } = self;
        ToolName::try_from(tool.name.clone())?;
        if tool.description.trim().is_empty() {
            return Err(format!(
                "the description of {} is empty; say what the tool does",
                tool.name
            ));
        }
        if tool.input["type"] != "object" {
            return Err(format!(
                "the argument of {} must be a struct with named fields, or with none: \
                 `struct Nothing {{}}`",
                tool.name
            ));
        }
        jsonschema::validator_for(&tool.input)
            .map_err(|error| format!("the schema of {} cannot be used: {error}", tool.name))?;
        tool.when = when.try_into()?;
        tool.when.rebase(&config.site.base_path);
        Ok(tool)
    }
}

impl std::fmt::Debug for Tool {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Tool")
            .field("name", &self.tool.name)
            .finish_non_exhaustive()
    }
}

/// The schema of `A`, without the type's own name and without references, which many agents cannot
/// follow.
fn input_schema<A: JsonSchema>() -> Value {
    let mut settings = SchemaSettings::draft2020_12();
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut schema = settings.into_generator().into_root_schema_for::<A>();
    let fields = schema.ensure_object();
    fields.shift_remove("title");
    fields.entry("properties").or_insert(json!({}));
    schema.into()
}
