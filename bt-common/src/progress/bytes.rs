//! Reading and writing bytes, which a text format holds as two hexadecimal digits each.

/// Bytes that have yet to be read. Whatever gives `None` has met their end, or damage.
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    rest: &'a [u8],
    is_hex: bool,
}

impl<'a> Bytes<'a> {
    pub fn plain(rest: &'a [u8]) -> Self {
        let is_hex = false;
        Self { rest, is_hex }
    }

    pub fn hex(digits: &'a str) -> Self {
        let (rest, is_hex) = (digits.as_bytes(), true);
        Self { rest, is_hex }
    }

    pub fn is_empty(self) -> bool {
        self.rest.is_empty()
    }

    /// A number that no other position in these bytes has, and that is 0 only at their end.
    pub(super) fn id(self) -> u32 {
        u32::try_from(self.rest.len()).unwrap_or(u32::MAX)
    }

    pub(super) fn peek(mut self) -> Option<u8> {
        self.next()
    }

    #[inline]
    pub(super) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut array = [0; N];
        for byte in &mut array {
            *byte = self.next()?;
        }
        Some(array)
    }

    /// An unsigned LEB128 number, if it fits the type.
    #[inline]
    pub(super) fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.next()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(number).ok();
            }
        }
        None
    }

    pub(super) fn split_off(&mut self, length: usize) -> Option<Self> {
        let length = length.checked_mul(if self.is_hex { 2 } else { 1 })?;
        let (rest, is_hex) = (self.rest.split_off(..length)?, self.is_hex);
        Some(Self { rest, is_hex })
    }

    pub(super) fn spell(self, text: &str) -> bool {
        self.eq(text.bytes())
    }
}

#[expect(
    clippy::copy_iterator,
    reason = "a copy is how the same bytes are read again"
)]
impl Iterator for Bytes<'_> {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        let first = *self.rest.split_off_first()?;
        if !self.is_hex {
            return Some(first);
        }
        let value = |digit: u8| match digit {
            b'0'..=b'9' => Some(digit - b'0'),
            b'a'..=b'f' => Some(digit - b'a' + 10),
            _ => None,
        };
        Some(value(first)? << 4 | value(*self.rest.split_off_first()?)?)
    }
}

/// Fills a buffer, and goes on counting past its end.
pub struct Writer<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl<'a> Writer<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, length: 0 }
    }

    /// # Errors
    ///
    /// The length of buffer that it takes, if this one is shorter.
    pub fn finish(self, as_hex: bool) -> Result<&'a [u8], usize> {
        let needed = self.length * if as_hex { 2 } else { 1 };
        let written = self.buffer.get_mut(..needed).ok_or(needed)?;
        // From the end, so that no byte is overwritten before it has been read.
        for index in (0..self.length).rev().take_while(|_| as_hex) {
            let byte = usize::from(written[index]);
            written[2 * index] = b"0123456789abcdef"[byte >> 4];
            written[2 * index + 1] = b"0123456789abcdef"[byte & 15];
        }
        Ok(written)
    }

    #[inline]
    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        let end = self.length + bytes.len();
        if let Some(room) = self.buffer.get_mut(self.length..end) {
            room.copy_from_slice(bytes);
        }
        self.length = end;
    }

    #[inline]
    pub(super) fn number(&mut self, number: impl TryInto<u64>) {
        let mut number = number.try_into().unwrap_or(u64::MAX);
        while number >= 0x80 {
            self.bytes(&[number.to_le_bytes()[0] | 0x80]);
            number >>= 7;
        }
        self.bytes(&number.to_le_bytes()[..1]);
    }
}
