//! The type of a tree's state, and reading and writing the numbers in it.

use std::ops::Range;

use proc_macro2::TokenStream;

use crate::emit::{Emitter, ident, number};
use crate::plan::{Field, PlaceType, Slot};

impl Emitter<'_> {
    /// The type of the state, given the path of the runtime's hidden module and the tree's type.
    pub(crate) fn state_type(&self, private: &TokenStream, tree: &TokenStream) -> TokenStream {
        let (bytes, place) = (number(self.code.layout.bytes), self.place_type(private));
        let cells = (!self.cells.is_empty()).then(|| code!(, #tree));
        code!(#private::State<#place, #bytes #cells>)
    }

    /// The generic arguments of `RunningNodes`.
    pub(crate) fn state_arguments(&self, private: &TokenStream) -> TokenStream {
        let bytes = number(self.code.layout.bytes);
        let place = self.place_type(private);
        code!(<#place, #bytes>)
    }

    fn place_type(&self, private: &TokenStream) -> TokenStream {
        match self.code.place_type {
            PlaceType::Nothing => code!(()),
            PlaceType::Enum(variants) => {
                let name = ident(&format!("Below{variants}"));
                code!(#private::#name)
            }
            PlaceType::U8 => code!(#private::u8),
            PlaceType::U16 => code!(#private::u16),
        }
    }

    /// The main place and whole bytes are used directly, which reads better and compiles faster
    /// than a call.
    pub(crate) fn read(&self, slot: Slot) -> TokenStream {
        match (slot, self.code.place_type) {
            (Slot::Field(Field::Main), PlaceType::Enum(_)) => code!(self.__state.place as __bt::u8),
            (Slot::Field(Field::Main), _) => code!(self.__state.place),
            (Slot::Field(Field::Bits(bit, 8)), _) => {
                let byte = number(bit as usize / 8);
                code!(self.__state.bytes[#byte])
            }
            (Slot::Field(other), _) => {
                let other = field(other);
                code!(self.__state.get(#other))
            }
            (Slot::Local(index), _) => {
                let index = number(index);
                code!(locals[#index])
            }
            (Slot::Argument, _) => code!(index),
            (Slot::Key(index), _) => {
                let index = number(index);
                code!(keys[#index])
            }
        }
    }

    /// Writes a constant.
    pub(crate) fn set(&self, slot: Slot, value: u32) -> TokenStream {
        let literal = number(value as usize);
        match (slot, self.code.place_type) {
            (Slot::Field(Field::Main), PlaceType::Enum(_)) => {
                let (ty, variant) = (self.place_type(&code!(__bt)), ident(&format!("P{value}")));
                code!(self.__state.place = #ty::#variant)
            }
            (Slot::Field(Field::Main | Field::Bits(_, 8)), _) => {
                let whole = self.read(slot);
                code!(#whole = #literal)
            }
            _ => self.write(slot, &code!(#literal)),
        }
    }

    /// Writes any `u32`.
    pub(crate) fn write(&self, slot: Slot, value: &TokenStream) -> TokenStream {
        if let Slot::Field(place) = slot {
            let place = field(place);
            return code!(self.__state.set(#place, #value));
        }
        let local = self.read(slot);
        code!(#local = #value)
    }
}

pub(crate) fn field(field: Field) -> TokenStream {
    match field {
        Field::Empty => code!(__bt::Field::Empty),
        Field::Main => code!(__bt::Field::Main),
        Field::Bits(bit, width) => {
            let (bit, width) = (number(bit as usize), number(width.into()));
            code!(__bt::Field::Bits(#bit, #width))
        }
    }
}

pub(crate) fn any_is_stopping(slow_stops: &Range<usize>) -> TokenStream {
    let (first, last) = (number(slow_stops.start), number(slow_stops.end - 1));
    code!(self.__state.any(#first, #last))
}

pub(crate) fn any_is_open(bits: &Range<usize>) -> TokenStream {
    let (first, last) = (number(bits.start), number(bits.end - 1));
    code!(self.__state.any_is_open(#first, #last))
}
