//! The boxes that a formula is laid out in.

/// A sign, in LaTeX and in Unicode.
#[derive(Clone, Copy, Debug)]
pub struct Sign(pub &'static str, pub &'static str);

#[derive(Clone, Debug)]
pub enum Math {
    Number(String),
    Variable(String),
    /// The upright name of a function.
    Function(String),
    /// A letter with a fixed meaning.
    Symbol(Sign),
    Operator(Sign),
    /// An operator after which a line may break.
    Joint(Sign),
    /// Words, with the spaces that they need.
    Words(&'static str),
    Row(Vec<Math>),
    Fenced(Sign, Box<Math>, Sign),
    Fraction(Box<Math>, Box<Math>),
    Power(Box<Math>, Box<Math>),
    Index(Box<Math>, Box<Math>),
    Root(Box<Math>),
    /// Each value with its condition.
    Cases(Vec<(Math, Math)>),
}

impl Math {
    /// Whether brackets around it must grow.
    pub fn is_tall(&self) -> bool {
        match self {
            Math::Fraction(..) | Math::Cases(_) => true,
            Math::Row(items) => items.iter().any(Math::is_tall),
            Math::Fenced(_, inner, _) | Math::Power(inner, _) | Math::Root(inner) => inner.is_tall(),
            _ => false,
        }
    }
}
