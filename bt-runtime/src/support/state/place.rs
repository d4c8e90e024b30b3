//! The types that hold the place where a tree rests.
//!
//! A jump by an integer first checks that it is within the table. An enum needs no such check, and
//! is the only way to tell the compiler a number's range without `unsafe`.

/// A number from 0, which is idle, to the tree's last place.
pub trait Place: Copy {
    const IDLE: Self;

    fn number(self) -> u32;

    fn numbered(number: u32) -> Self;
}

/// The place of a tree in which nothing can run.
impl Place for () {
    const IDLE: Self = ();

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn number(self) -> u32 {
        0
    }

    #[cfg_attr(optimized, inline(always))]
    #[cfg_attr(not(optimized), inline)]
    fn numbered(_: u32) -> Self {}
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Place for $integer {
            const IDLE: Self = 0;

            #[cfg_attr(optimized, inline(always))]
            #[cfg_attr(not(optimized), inline)]
            fn number(self) -> u32 {
                self.into()
            }

            #[cfg_attr(optimized, inline(always))]
            #[cfg_attr(not(optimized), inline)]
            #[expect(clippy::cast_possible_truncation, reason = "the type was chosen to fit")]
            fn numbered(number: u32) -> Self {
                number as Self
            }
        }
    )*};
}

integers!(u8, u16);

/// Each enum has the variants of the one before it, and as many again.
macro_rules! enums {
    ([$($all:ident)*]) => {};
    ([$($earlier:ident)*] $name:ident [$($added:ident)*] $($larger:tt)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($earlier,)*
            $($added,)*
        }

        impl Place for $name {
            const IDLE: Self = Self::P0;

            #[cfg_attr(optimized, inline(always))]
            #[cfg_attr(not(optimized), inline)]
            fn number(self) -> u32 {
                self as u32
            }

            #[cfg_attr(optimized, inline(always))]
            #[cfg_attr(not(optimized), inline)]
            fn numbered(number: u32) -> Self {
                let all = &[$(Self::$earlier,)* $(Self::$added,)*];
                all.get(number as usize).copied().unwrap_or(Self::IDLE)
            }
        }

        enums!([$($earlier)* $($added)*] $($larger)*);
    };
}

enums! {
    []
    Below8 [P0 P1 P2 P3 P4 P5 P6 P7]
    Below16 [P8 P9 P10 P11 P12 P13 P14 P15]
    Below32 [P16 P17 P18 P19 P20 P21 P22 P23 P24 P25 P26 P27 P28 P29 P30 P31]
    Below64 [
        P32 P33 P34 P35 P36 P37 P38 P39 P40 P41 P42 P43 P44 P45 P46 P47 P48 P49 P50 P51 P52 P53
        P54 P55 P56 P57 P58 P59 P60 P61 P62 P63
    ]
    Below128 [
        P64 P65 P66 P67 P68 P69 P70 P71 P72 P73 P74 P75 P76 P77 P78 P79 P80 P81 P82 P83 P84 P85
        P86 P87 P88 P89 P90 P91 P92 P93 P94 P95 P96 P97 P98 P99 P100 P101 P102 P103 P104 P105 P106
        P107 P108 P109 P110 P111 P112 P113 P114 P115 P116 P117 P118 P119 P120 P121 P122 P123 P124
        P125 P126 P127
    ]
    Below256 [
        P128 P129 P130 P131 P132 P133 P134 P135 P136 P137 P138 P139 P140 P141 P142 P143 P144 P145
        P146 P147 P148 P149 P150 P151 P152 P153 P154 P155 P156 P157 P158 P159 P160 P161 P162 P163
        P164 P165 P166 P167 P168 P169 P170 P171 P172 P173 P174 P175 P176 P177 P178 P179 P180 P181
        P182 P183 P184 P185 P186 P187 P188 P189 P190 P191 P192 P193 P194 P195 P196 P197 P198 P199
        P200 P201 P202 P203 P204 P205 P206 P207 P208 P209 P210 P211 P212 P213 P214 P215 P216 P217
        P218 P219 P220 P221 P222 P223 P224 P225 P226 P227 P228 P229 P230 P231 P232 P233 P234 P235
        P236 P237 P238 P239 P240 P241 P242 P243 P244 P245 P246 P247 P248 P249 P250 P251 P252 P253
        P254 P255
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_holds<P: Place>(count: u32) {
        assert_eq!(P::IDLE.number(), 0);
        assert!((0..count).all(|number| P::numbered(number).number() == number));
    }

    #[test]
    fn each_type_holds_every_number_below_its_limit() {
        assert_holds::<Below8>(8);
        assert_holds::<Below16>(16);
        assert_holds::<Below32>(32);
        assert_holds::<Below64>(64);
        assert_holds::<Below128>(128);
        assert_holds::<Below256>(256);
        assert_holds::<u8>(256);
        assert_holds::<u16>(65_536);
    }
}
