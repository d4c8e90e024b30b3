use core::marker::PhantomData;

/// Carries a type from where Rust can infer it to where it is needed.
pub struct TypeOf<T: ?Sized>(PhantomData<fn() -> *const T>);

impl<T: ?Sized> Clone for TypeOf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for TypeOf<T> {}

impl<T: ?Sized> TypeOf<T> {
    pub const UNKNOWN: Self = Self(PhantomData);

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    pub const fn is_that_of(self, value: &mut T) -> &mut T {
        value
    }
}
