//! Options may gain fields, so they are built from their defaults, one method call at a time.

/// Defines a method for each listed field, which returns the options with that field replaced.
///
/// An optional field, marked `?`, takes its value with or without `Some`.
#[macro_export]
macro_rules! setters {
    ($($method:ident => $field:ident: $kind:ty;)* $(?$optional_method:ident => $optional:ident: $inner:ty;)*) => {
        $(
            #[doc = concat!("Sets `", stringify!($field), "`.")]
            #[must_use]
            pub fn $method(self, $field: $kind) -> Self {
                Self { $field, ..self }
            }
        )*
        $(
            #[doc = concat!("Sets or clears `", stringify!($optional), "`.")]
            #[must_use]
            pub fn $optional_method(self, $optional: impl Into<Option<$inner>>) -> Self {
                Self { $optional: $optional.into(), ..self }
            }
        )*
    };
}
