//! What the server counts for Prometheus.

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use sapper_protocol::ErrorCode;

/// The server's Prometheus metrics, and the registry that renders them.
#[derive(Debug)]
pub(crate) struct Metrics {
    pub(crate) connections: Gauge,
    pub(crate) hops: Gauge,
    pub(crate) connections_refused: Counter,
    pub(crate) slow_readers: Counter,
    pub(crate) messages: Counter,
    pub(crate) rooms: Gauge,
    pub(crate) rooms_created: Counter,
    pub(crate) room_panics: Counter,
    pub(crate) store_failures: Counter,
    pub(crate) store_seconds: Histogram,
    tasks: Gauge,
    refusals: Family<[(&'static str, String); 1], Counter>,
    registry: Registry,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("sapper");
        macro_rules! registered {
            ($($name:ident: $metric:expr, $help:literal;)+) => {{
                $(
                    let $name = $metric;
                    registry.register(stringify!($name), $help, $name.clone());
                )+
                Self { $($name,)+ registry }
            }};
        }
        registered! {
            connections: Gauge::default(), "Open WebSocket connections";
            hops: Gauge::default(), "Players of other nodes in this node's rooms";
            connections_refused: Counter::default(), "Connections turned away at a limit";
            slow_readers: Counter::default(), "Connections dropped for falling behind";
            messages: Counter::default(), "Messages from clients";
            refusals: Family::default(), "Errors sent to clients, by code";
            rooms: Gauge::default(), "Rooms in memory";
            rooms_created: Counter::default(), "Rooms made";
            room_panics: Counter::default(), "Rooms reloaded after a panic";
            store_failures: Counter::default(), "Failed reads and writes of the store";
            store_seconds: Histogram::new(exponential_buckets(0.000_25, 2.0, 14)), "Time to store a move";
            tasks: Gauge::default(), "Tasks that are alive";
        }
    }

    pub(crate) fn count_refusal(&self, code: ErrorCode) {
        let code = serde_json::to_value(code).unwrap_or_default();
        self.refusals.get_or_create(&[("code", code.as_str().unwrap_or_default().to_owned())]).inc();
    }

    /// In the OpenMetrics text format.
    pub(crate) fn render(&self) -> String {
        self.tasks.set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as i64);
        let mut text = String::new();
        encode(&mut text, &self.registry).map(|()| text).unwrap_or_default()
    }
}
