//! Cuts text into tokens, with no regard to what they mean.

use super::{Problem, ReadErrorKind, Span, invalid};

pub(super) enum Token {
    Open,
    Close,
    Dot,
    Prefix(Prefix),
    /// A symbol or a decimal number.
    Word,
    String,
    Character,
    /// A number such as `#d0.5`.
    Double,
    /// A number such as `#xFF`, whose digits start at this offset in the token.
    Radix {
        radix: u32,
        digits: usize,
    },
    /// Any other syntax with `#`: a form by itself, or the start of one.
    Other {
        is_prefix: bool,
    },
    End,
}

/// What changes the form that follows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prefix {
    Quote,
    Backquote,
    Comma,
    Splice,
    /// `#'`.
    Function,
    /// `#C`.
    Complex,
    /// `#!`, which a package's name follows first.
    Package,
    /// `#+` or `#-`, which a feature follows first.
    Feature {
        wanted: bool,
    },
}

pub(super) struct Lexer<'t> {
    pub(super) text: &'t [u8],
    pub(super) offset: usize,
}

const fn ends_word(c: u8) -> bool {
    c.is_ascii_whitespace() || matches!(c, b'(' | b')' | b'"' | b'\'' | b';' | b'`' | b',')
}

/// The characters that neither end a word nor escape others.
static IS_PLAIN: [bool; 256] = {
    let mut table = [false; 256];
    let mut c = 0;
    while c < 256 {
        table[c] = !ends_word(c as u8) && !matches!(c as u8, b'|' | b'\\');
        c += 1;
    }
    table
};

impl Lexer<'_> {
    #[inline]
    pub(super) fn next(&mut self) -> Result<(Token, Span), Problem> {
        loop {
            self.skip_while(|c| c.is_ascii_whitespace());
            let start = self.offset;
            let token = match self.take() {
                None => Some(Token::End),
                Some(b'(') => Some(Token::Open),
                Some(b')') => Some(Token::Close),
                Some(b'\'') => Some(Token::Prefix(Prefix::Quote)),
                Some(b'`') => Some(Token::Prefix(Prefix::Backquote)),
                Some(b',') if self.take_if(b"@") => Some(Token::Prefix(Prefix::Splice)),
                Some(b',') => Some(Token::Prefix(Prefix::Comma)),
                Some(b'"') => self.delimited(b'"').map(|()| Token::String),
                Some(b';') => {
                    self.skip_while(|c| c != b'\n');
                    continue;
                }
                Some(b'#') if self.take_if(b"|") => match self.block_comment() {
                    Some(()) => continue,
                    None => None,
                },
                Some(b'#') => self.after_sharp(start),
                Some(_) => {
                    self.offset = start;
                    let word = self.word().map(|()| &self.text[start..self.offset]);
                    word.map(|word| if word == b"." { Token::Dot } else { Token::Word })
                }
            };
            let unfinished = (ReadErrorKind::UnexpectedEnd, start..start + 1);
            return token.map(|token| (token, start..self.offset)).ok_or(unfinished);
        }
    }

    /// Passes over one form, and gives its place if there is one.
    pub(super) fn skip_form(&mut self) -> Result<Option<Span>, Problem> {
        let (mut depth, mut forms_wanted) = (0usize, 1);
        let mut first: Option<Span> = None;
        loop {
            let (token, span) = self.next()?;
            match token {
                Token::End => {
                    return first.map_or(Ok(None), |at| Err((ReadErrorKind::UnexpectedEnd, at)));
                }
                Token::Open => depth += 1,
                Token::Close if depth == 0 => {
                    return Err((invalid("a form is expected before this parenthesis"), span));
                }
                Token::Close => depth -= 1,
                _ => {}
            }
            let start = first.get_or_insert(span).start;
            match token {
                _ if depth > 0 => {}
                Token::Prefix(Prefix::Package | Prefix::Feature { .. }) => forms_wanted += 1,
                Token::Prefix(_) | Token::Other { is_prefix: true } => {}
                _ if forms_wanted == 1 => return Ok(Some(start..self.offset)),
                _ => forms_wanted -= 1,
            }
        }
    }

    // These give `None` if the text ends too soon.

    fn after_sharp(&mut self, start: usize) -> Option<Token> {
        self.skip_while(|c| c.is_ascii_digit());
        let argument = &self.text[start + 1..self.offset];
        let radix = match (argument, self.take()?.to_ascii_uppercase()) {
            (b"", b'\'') => return Some(Token::Prefix(Prefix::Function)),
            (b"", b'C') => return Some(Token::Prefix(Prefix::Complex)),
            (b"", b'!') => return Some(Token::Prefix(Prefix::Package)),
            (b"", sign @ (b'+' | b'-')) => {
                return Some(Token::Prefix(Prefix::Feature { wanted: sign == b'+' }));
            }
            (b"", b'\\') => {
                self.take()?;
                self.skip_while(|c| !ends_word(c));
                return Some(Token::Character);
            }
            (b"", b'{') if self.take_if(b"\"\"\"") => {
                while !self.take_if(b"\"\"\"}") {
                    self.take()?;
                }
                return Some(Token::Other { is_prefix: false });
            }
            (_, b'.' | b'=') => return Some(Token::Other { is_prefix: true }),
            (_, next) if ends_word(next) => {
                self.offset -= 1;
                return Some(Token::Other { is_prefix: next == b'(' });
            }
            (b"", b'D') => return self.word().map(|()| Token::Double),
            (b"", b'B') => Some(2),
            (b"", b'O') => Some(8),
            (b"", b'X') => Some(16),
            (_, b'R') => str::from_utf8(argument).ok().and_then(|digits| digits.parse().ok()),
            _ => None,
        };
        let digits = self.offset - start;
        self.word()?;
        let radix = radix.filter(|radix| (2..=36).contains(radix));
        Some(
            radix.map_or(Token::Other { is_prefix: false }, |radix| Token::Radix { radix, digits }),
        )
    }

    #[inline]
    fn word(&mut self) -> Option<()> {
        loop {
            self.skip_while(|c| IS_PLAIN[usize::from(c)]);
            if self.take_if(b"|") {
                self.delimited(b'|')?;
            } else if self.take_if(b"\\") {
                self.take()?;
            } else {
                return Some(());
            }
        }
    }

    fn delimited(&mut self, delimiter: u8) -> Option<()> {
        loop {
            self.skip_while(|c| c != delimiter && c != b'\\');
            if self.take()? == delimiter {
                return Some(());
            }
            self.take()?;
        }
    }

    fn block_comment(&mut self) -> Option<()> {
        let mut depth = 1usize;
        while depth > 0 {
            match self.take()? {
                b'|' if self.take_if(b"#") => depth -= 1,
                b'#' if self.take_if(b"|") => depth += 1,
                _ => {}
            }
        }
        Some(())
    }

    #[inline]
    fn take(&mut self) -> Option<u8> {
        let c = *self.text.get(self.offset)?;
        self.offset += 1;
        Some(c)
    }

    #[inline]
    fn take_if(&mut self, expected: &[u8]) -> bool {
        let found = self.text[self.offset..].starts_with(expected);
        self.offset += if found { expected.len() } else { 0 };
        found
    }

    #[inline]
    fn skip_while(&mut self, accepts: impl Fn(u8) -> bool) {
        let rest = &self.text[self.offset..];
        self.offset += rest.iter().position(|&c| !accepts(c)).unwrap_or(rest.len());
    }
}
