//! Where a loader puts a value.

/// A value that is being loaded: in its place, if a caller's source has built its holder.
pub enum Draft<'a, T> {
    Lent(&'a mut T),
    Own(Option<T>),
}

impl<'a, T> Draft<'a, T> {
    pub fn lent(place: Option<&'a mut T>) -> Self {
        place.map_or(Self::Own(None), Self::Lent)
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        match self {
            Self::Lent(place) => Some(place),
            Self::Own(value) => value.as_mut(),
        }
    }

    pub fn copied(&self) -> Option<T>
    where
        T: Copy,
    {
        match self {
            Self::Lent(place) => Some(**place),
            Self::Own(value) => *value,
        }
    }

    pub fn set(&mut self, value: T) {
        match self {
            Self::Lent(place) => **place = value,
            Self::Own(own) => *own = Some(value),
        }
    }

    pub fn into_own(self) -> Option<T> {
        match self {
            Self::Lent(_) => None,
            Self::Own(value) => value,
        }
    }

    /// Builds the value from the source, if it is not there.
    #[inline]
    pub fn or_build(&mut self, build: impl FnOnce() -> Option<T>) -> &mut Self {
        if let Self::Own(empty @ None) = self {
            *empty = build();
        }
        self
    }
}
