//! Faults in a user's WGSL, placed in the user's own lines.

use naga::Span;
use naga::front::wgsl::ParseError;
use naga::valid::ValidationError;

/// Why a shader was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct ShaderError {
    /// The line of the fault, from 1. What is missing is reported at the end of the source.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// The cause.
    pub message: String,
}

impl ShaderError {
    /// A fault at the first of `spans` that lies in the user's source, which the engine's follows.
    pub(super) fn at(
        spans: impl IntoIterator<Item = Span>,
        source: &str,
        message: impl Into<String>,
    ) -> Self {
        let mut starts = spans.into_iter().filter_map(Span::to_range).map(|range| range.start);
        let before =
            starts.find(|&start| start < source.len()).map_or(source.trim_end(), |start| &source[..start]);
        let line = before.rsplit('\n').next().unwrap_or_default();
        Self {
            line: before.matches('\n').count() + 1,
            column: line.chars().count() + 1,
            message: message.into(),
        }
    }

    pub(super) fn from_parse(error: &ParseError, source: &str) -> Self {
        Self::at(error.labels().map(|(span, _)| span), source, error.message())
    }

    pub(super) fn from_validation(error: &naga::WithSpan<ValidationError>, source: &str) -> Self {
        let first: &dyn std::error::Error = error.as_inner();
        let causes: Vec<_> =
            std::iter::successors(Some(first), |cause| cause.source()).map(|c| c.to_string()).collect();
        // The spans run from the function down to the expression, which says the most.
        let spans: Vec<_> = error.spans().map(|&(span, _)| span).collect();
        Self::at(spans.into_iter().rev(), source, causes.join(": "))
    }
}
