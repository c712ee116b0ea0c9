//! What the server counts, in the form that Prometheus reads.

use hexabang_protocol::ErrorCode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::limits::Memory;

/// One label. Its value is always the server's own word, so clients cannot add series.
type Label = [(&'static str, &'static str); 1];

const LATENCY_BUCKETS: [f64; 14] =
    [0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.25, 0.5, 1.1, 2.5, 5.0, 15.0, 61.0];

pub(crate) struct Metrics {
    registry: Registry,
    pub(crate) clients: Gauge,
    pub(crate) searches: Gauge,
    pub(crate) queue: Gauge,
    pub(crate) connections: Counter,
    pub(crate) nodes: Counter,
    pub(super) errors: Family<Label, Counter>,
    pub(super) latency: Family<Label, Histogram>,
    memory_used: Family<Label, Gauge>,
    memory_limit: Family<Label, Gauge>,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("hexabang");
        macro_rules! register {
            ($name:literal, $help:literal, $metric:expr) => {{
                let metric = $metric;
                registry.register($name, $help, metric.clone());
                metric
            }};
        }
        let histograms: Family<Label, Histogram> =
            Family::new_with_constructor(|| Histogram::new(LATENCY_BUCKETS));
        let by_label = Family::<Label, Gauge>::default;
        let metrics = Self {
            clients: register!("clients", "Open connections", <Gauge>::default()),
            searches: register!("searches", "Searches on a thread", <Gauge>::default()),
            queue: register!("queue", "Requests that wait for a thread", <Gauge>::default()),
            connections: register!("connections", "Connections accepted", Counter::<u64>::default()),
            nodes: register!("nodes", "Positions searched", Counter::<u64>::default()),
            errors: register!("errors", "Error replies", Family::<Label, Counter>::default()),
            latency: register!("request_duration_seconds", "Time to answer a request", histograms),
            memory_used: register!("memory_used_bytes", "Memory drawn from each budget", by_label()),
            memory_limit: register!("memory_limit_bytes", "The size of each budget", by_label()),
            registry,
        };
        // A rate over a series that is born at 1 misses its first event.
        for code in ErrorCode::ALL {
            metrics.errors.get_or_create(&[("code", code.name())]).inc_by(0);
        }
        metrics
    }

    /// Everything, in the OpenMetrics text format.
    pub(crate) fn render(&self, memory: &Memory) -> String {
        for (name, budget) in memory.parts() {
            for (family, bytes) in
                [(&self.memory_used, budget.used()), (&self.memory_limit, budget.capacity())]
            {
                family.get_or_create(&[("budget", name)]).set(bytes.try_into().unwrap_or(i64::MAX));
            }
        }
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}

/// Counts as one in a gauge until dropped, so that no way out leaves the gauge too high.
pub(crate) struct Counted(Gauge);

impl Counted {
    pub(crate) fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}
