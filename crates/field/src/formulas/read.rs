//! From the text of a formula file to the syntax trees that the checker takes.

use std::collections::{BTreeSet, HashMap};

use dashu_int::UBig;
use ir::formula::{Block, Expression, Kind, Line, Written};

use super::tokens::{Mistake, Token, statements};

/// The size of the largest file.
pub const MOST_BYTES: usize = 1 << 20;
const MOST_FORMULAS: usize = 200;
/// Inputs and outputs together. C promises 127 parameters.
const MOST_PARAMETERS: usize = 120;
/// With calls expanded.
const MOST_OPERATIONS: usize = 4000;
const LARGEST_EXPONENT: u32 = 100_000;
const DEEPEST_NESTING: usize = 100;
const LONGEST_NAME: usize = 100;

/// A formula of a file.
#[derive(Clone, Debug)]
pub struct Formula {
    /// Its name.
    pub name: String,
    /// The names of its outputs, and then of its inputs.
    pub parameters: Vec<String>,
    /// Its text.
    pub source: String,
    /// Its syntax tree.
    pub written: Written,
    /// Whether another formula calls it.
    pub is_called: bool,
    /// Where its name stands.
    place: Mistake,
}

impl Formula {
    /// The mistake of giving it its name.
    pub fn misnamed(&self, message: String) -> Mistake {
        let mut mistake = self.place.clone().help("rename the formula");
        mistake.message = message;
        mistake
    }
}

/// Reads a file that has no byte-order mark.
pub fn read(text: &str) -> Result<Vec<Formula>, Mistake> {
    if text.len() > MOST_BYTES {
        let message = format!("the file has more than {MOST_BYTES} bytes");
        return Err(Mistake::at(text, 0, message));
    }
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    let statements = statements(text)?;
    let groups: Vec<_> = statements.chunk_by(|_, next| !is_header(next)).collect();
    let mut headers: Vec<Header> = Vec::new();
    for group in &groups {
        let header = Cursor::new(text, &group[0]).header(&headers)?;
        headers.push(header);
    }
    if headers.is_empty() {
        return Err(Mistake::at(text, 0, "the file has no formula").help(HEADER_HELP));
    }
    let bodies = headers.iter().zip(&groups);
    let bodies = bodies.map(|(header, group)| Body::read(text, &headers, header, &group[1..]));
    let mut file = File {
        text,
        headers: &headers,
        bodies: bodies.collect::<Result<_, _>>()?,
        sizes: vec![None; headers.len()],
        callees_first: Vec::new(),
    };
    for index in 0..headers.len() {
        file.visit(index, &mut Vec::new())?;
    }
    let formula = |(index, (header, group)): (usize, (&Header, &&[Vec<Token>]))| {
        let inputs = header.inputs.iter().map(|(name, _)| name);
        let end = group.iter().flatten().last().map_or(0, |end| end.offset);
        Formula {
            name: header.name.text.into(),
            parameters: (header.outputs.iter().chain(inputs))
                .map(|name| name.text.into())
                .collect(),
            source: text[group[0][0].offset..end].into(),
            written: file.written(index),
            is_called: file
                .bodies
                .iter()
                .flat_map(|body| &body.calls)
                .any(|call| call.0 == index),
            place: Mistake::at(text, header.name.offset, ""),
        }
    };
    Ok(headers
        .iter()
        .zip(&groups)
        .enumerate()
        .map(formula)
        .collect())
}

const HEADER_HELP: &str = "a formula starts with a line such as `formula name(a, b) -> (r)`";

fn is_header(tokens: &[Token]) -> bool {
    tokens[0].text.eq_ignore_ascii_case("formula") && !["=", ","].contains(&tokens[1].text)
}

struct Header<'a> {
    name: Token<'a>,
    inputs: Vec<(Token<'a>, Kind)>,
    outputs: Vec<Token<'a>>,
}

/// A place in a statement. It never moves past the statement's end.
struct Cursor<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str, tokens: &'a [Token<'a>]) -> Self {
        Cursor { text, tokens }
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[0]
    }

    fn next(&mut self) -> Token<'a> {
        let token = self.peek();
        self.tokens = &self.tokens[usize::from(self.tokens.len() > 1)..];
        token
    }

    fn takes(&mut self, text: &str) -> bool {
        self.peek().text == text && self.next().text == text
    }

    fn mistake(&self, token: Token, message: impl Into<String>) -> Mistake {
        Mistake::at(self.text, token.offset, message)
    }

    fn expected(&self, what: &str) -> Mistake {
        self.mistake(
            self.peek(),
            format!("expected {what}, found {}", self.peek()),
        )
    }

    fn expect(&mut self, text: &str) -> Result<(), Mistake> {
        let wanted = Token { text, offset: 0 };
        match self.takes(text) {
            true => Ok(()),
            false => Err(self.expected(&wanted.to_string())),
        }
    }

    fn name(&mut self) -> Result<Token<'a>, Mistake> {
        match self.peek() {
            token if !token.is_name() => Err(self.expected("a name")),
            token if token.text.len() > LONGEST_NAME => {
                let message = format!("a name has at most {LONGEST_NAME} characters");
                Err(self.mistake(token, message))
            }
            _ => Ok(self.next()),
        }
    }

    /// One name, or several with commas between them.
    fn names(&mut self) -> Result<Vec<Token<'a>>, Mistake> {
        let mut names = vec![self.name()?];
        while self.takes(",") && self.peek().text != ")" {
            names.push(self.name()?);
        }
        Ok(names)
    }

    fn inputs(&mut self) -> Result<Vec<(Token<'a>, Kind)>, Mistake> {
        let mut inputs = Vec::new();
        self.expect("(")?;
        while !self.takes(")") {
            let name = self.name()?;
            let is_bit = self.takes(":");
            if is_bit {
                self.expect("bit")?;
            }
            inputs.push((name, if is_bit { Kind::Bit } else { Kind::Element }));
            if self.peek().text != ")" && !self.takes(",") {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(inputs)
    }

    fn header(mut self, earlier: &[Header]) -> Result<Header<'a>, Mistake> {
        if !is_header(self.tokens) {
            return Err(self.expected("`formula`").help(HEADER_HELP));
        }
        self.next();
        let (name, inputs) = (self.name()?, self.inputs()?);
        self.expect("->").map_err(|m| m.help(HEADER_HELP))?;
        let is_enclosed = self.takes("(");
        let outputs = self.names()?;
        if is_enclosed {
            self.expect(")")?;
        }
        self.expect("")?;
        let fault = if earlier.iter().any(|header| header.name.text == name.text) {
            format!("the formula {name} is defined twice")
        } else if ["select", "cswap"].contains(&name.text) {
            format!("{name} is a function of the library")
        } else if inputs.len() + outputs.len() > MOST_PARAMETERS {
            format!("a formula has at most {MOST_PARAMETERS} inputs and outputs")
        } else if earlier.len() == MOST_FORMULAS {
            format!("a file has at most {MOST_FORMULAS} formulas")
        } else {
            return Ok(Header {
                name,
                inputs,
                outputs,
            });
        };
        Err(self.mistake(name, fault))
    }

    fn number(&mut self) -> Result<UBig, Mistake> {
        let token = self.next();
        let digits = token.text.to_ascii_lowercase();
        let (digits, radix) = digits
            .strip_prefix("0x")
            .map_or((&digits[..], 10), |d| (d, 16));
        UBig::from_str_radix(digits, radix).map_err(|_| {
            self.mistake(token, format!("{token} is not a number"))
                .help("numbers are decimal, or hexadecimal after 0x, and a product needs its `*`")
        })
    }

    fn exponent(&mut self) -> Result<u32, Mistake> {
        let is_enclosed = self.takes("(");
        let token = self.peek();
        if !token.is_number() {
            return Err(self
                .expected("an exponent")
                .help("it is a number, 0 or more"));
        }
        let exponent = u32::try_from(self.number()?).ok();
        let exponent = exponent.filter(|&k| k <= LARGEST_EXPONENT).ok_or_else(|| {
            self.mistake(
                token,
                format!("this exponent is larger than {LARGEST_EXPONENT}"),
            )
            .help("the library's inv, sqrt and legendre compute the usual large powers")
        })?;
        if is_enclosed {
            self.expect(")")?;
        }
        Ok(exponent)
    }
}

/// A formula's lines. Its calls go by the callee's place in the file.
struct Body<'a> {
    headers: &'a [Header<'a>],
    header: &'a Header<'a>,
    at: Cursor<'a>,
    /// The number and the kind of each name so far.
    names: HashMap<&'a str, (usize, Kind)>,
    block: Block,
    calls: Vec<(usize, Token<'a>)>,
    operations: usize,
    depth: usize,
}

impl<'a> Body<'a> {
    fn read(
        text: &'a str,
        headers: &'a [Header<'a>],
        header: &'a Header<'a>,
        statements: &'a [Vec<Token<'a>>],
    ) -> Result<Body<'a>, Mistake> {
        let mut body = Body {
            headers,
            header,
            at: Cursor::new(text, &[]),
            names: HashMap::new(),
            block: Block {
                kinds: header.inputs.iter().map(|&(_, kind)| kind).collect(),
                lines: Vec::new(),
                results: Vec::new(),
            },
            calls: Vec::new(),
            operations: 0,
            depth: 0,
        };
        for &(name, kind) in &header.inputs {
            body.define(name, kind)?;
        }
        let mut seen = BTreeSet::new();
        for &output in &header.outputs {
            if body.names.contains_key(output.text) || !seen.insert(output.text) {
                return Err(body.at.mistake(output, format!("{output} is defined twice"))
                    .help("each output needs its own name; a caller may still pass one object for both"));
            }
        }
        for tokens in statements {
            body.at.tokens = tokens;
            body.line()?;
        }
        for &output in &header.outputs {
            let unset = || {
                body.at
                    .mistake(output, format!("the output {output} is never set"))
            };
            let &(number, _) = body.names.get(output.text).ok_or_else(unset)?;
            body.block.results.push(number);
        }
        Ok(body)
    }

    fn define(&mut self, name: Token<'a>, kind: Kind) -> Result<(), Mistake> {
        match self.names.insert(name.text, (self.names.len(), kind)) {
            None => Ok(()),
            Some(_) => Err(self
                .at
                .mistake(name, format!("{name} is defined twice"))
                .help("a name keeps its first value, so give this one another")),
        }
    }

    /// Counts operations. The limit also bounds the depth of every tree.
    fn spend(&mut self, operations: usize) -> Result<(), Mistake> {
        self.operations += operations;
        match self.operations <= MOST_OPERATIONS {
            true => Ok(()),
            false => Err(too_long(self.at.text, self.at.peek())),
        }
    }

    fn line(&mut self) -> Result<(), Mistake> {
        let (names, before) = (self.at.names()?, self.operations);
        self.at.expect("=")?;
        let line = if names.len() == 1 {
            Line::Assigned(self.sum()?)
        } else if self.at.peek().is_name() && self.at.tokens[1].text == "(" {
            let callee = self.at.next();
            match self.call(callee, names.len())? {
                (Some(index), arguments) => Line::Called(index, arguments),
                (None, arguments) => {
                    let [a, b, c] = three(arguments);
                    Line::Swapped(a, b, c)
                }
            }
        } else {
            return Err(self
                .at
                .expected("a call")
                .help("only cswap and formulas give several values"));
        };
        self.at.expect("")?;
        self.spend(usize::from(self.operations == before))?;
        self.block.lines.push(line);
        names
            .into_iter()
            .try_for_each(|name| self.define(name, Kind::Element))
    }

    /// The arguments of a call that must give `results` values, and the callee unless it is built in.
    fn call(
        &mut self,
        callee: Token<'a>,
        results: usize,
    ) -> Result<(Option<usize>, Vec<Expression>), Mistake> {
        let index = self.headers.iter().position(|h| h.name.text == callee.text);
        let (kinds, given) = match (index.map(|index| &self.headers[index]), callee.text) {
            (Some(h), _) => (
                h.inputs.iter().map(|input| input.1).collect(),
                h.outputs.len(),
            ),
            (None, "select") => (vec![Kind::Element, Kind::Element, Kind::Bit], 1),
            (None, "cswap") => (vec![Kind::Element, Kind::Element, Kind::Bit], 2),
            (None, _) => {
                return Err(self
                    .at
                    .mistake(callee, format!("unknown formula {callee}"))
                    .help("a formula may call select, cswap and the other formulas of its file"));
            }
        };
        if given != results {
            let message = format!("{callee} has {given} output(s), but this place takes {results}");
            return Err(self.at.mistake(callee, message));
        }
        let arity = format!("{callee} takes {} argument(s)", kinds.len());
        self.calls.extend(index.map(|index| (index, callee)));
        self.spend(results)?;
        self.at.expect("(")?;
        let mut arguments = Vec::new();
        for (position, kind) in kinds.into_iter().enumerate() {
            if position > 0 {
                self.at.expect(",").map_err(|m| m.help(&arity))?;
            }
            arguments.push(match kind {
                Kind::Element => self.sum()?,
                Kind::Bit => self
                    .at
                    .name()
                    .and_then(|name| self.named(name, Kind::Bit))?,
            });
        }
        self.at.expect(")").map_err(|m| m.help(&arity))?;
        Ok((index, arguments))
    }

    fn named(&self, name: Token, wanted: Kind) -> Result<Expression, Mistake> {
        let is_output = self.header.outputs.iter().any(|o| o.text == name.text);
        let message = match self.names.get(name.text) {
            Some(&(number, kind)) if kind == wanted => return Ok(Expression::Named(number)),
            Some((_, Kind::Bit)) => format!("{name} is a bit, which can only be a condition"),
            Some(_) => format!("{name} is no bit: a condition is a parameter such as `c: bit`"),
            None if is_output => format!("the output {name} is read before it is set"),
            None => format!("unknown name {name}"),
        };
        Err(self.at.mistake(name, message))
    }

    fn sum(&mut self) -> Result<Expression, Mistake> {
        let mut sum = self.product()?;
        while ["+", "-"].contains(&self.at.peek().text) {
            self.spend(1)?;
            let join = if self.at.next().text == "+" {
                Expression::Plus
            } else {
                Expression::Minus
            };
            sum = join(sum.into(), self.product()?.into());
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expression, Mistake> {
        let mut product = self.signed()?;
        while self.at.takes("*") {
            self.spend(1)?;
            product = Expression::Times(product.into(), self.signed()?.into());
        }
        Ok(product)
    }

    fn signed(&mut self) -> Result<Expression, Mistake> {
        if self.depth == DEEPEST_NESTING {
            let message = format!("expressions nest at most {DEEPEST_NESTING} deep");
            return Err(self.at.mistake(self.at.peek(), message));
        }
        self.depth += 1;
        let expression = if self.at.takes("-") {
            self.spend(1)?;
            Expression::Opposite(self.signed()?.into())
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(expression)
    }

    fn power(&mut self) -> Result<Expression, Mistake> {
        let base = self.operand()?;
        if !self.at.takes("^") {
            return Ok(base);
        }
        let exponent = self.at.exponent()?;
        if self.at.peek().text == "^" {
            return Err(self
                .at
                .mistake(self.at.peek(), "an exponent is a plain number")
                .help("for a power of a power, write (a^2)^3"));
        }
        let products = exponent.max(2).ilog2() + exponent.max(2).count_ones() - 1;
        self.spend(products as usize)?;
        Ok(Expression::Power(base.into(), exponent))
    }

    fn operand(&mut self) -> Result<Expression, Mistake> {
        if self.at.peek().is_number() {
            return self.at.number().map(Expression::Literal);
        }
        if self.at.takes("(") {
            let inner = self.sum()?;
            return self.at.expect(")").map(|()| inner);
        }
        if !self.at.peek().is_name() {
            return Err(self.at.expected("a name, a number or `(`"));
        }
        let name = self.at.next();
        if self.at.peek().text != "(" {
            return self.named(name, Kind::Element);
        }
        Ok(match self.call(name, 1)? {
            (Some(index), arguments) => Expression::Applied(index, arguments),
            (None, arguments) => {
                let [a, b, c] = three(arguments).map(Box::new);
                Expression::Selected(a, b, c)
            }
        })
    }
}

fn three(arguments: Vec<Expression>) -> [Expression; 3] {
    arguments
        .try_into()
        .expect("select and cswap take three arguments")
}

fn too_long(text: &str, token: Token) -> Mistake {
    let message =
        format!("the formula has more than {MOST_OPERATIONS} operations, with its calls expanded");
    Mistake::at(text, token.offset, message).help("split it, and call the parts from your own code")
}

struct File<'a> {
    text: &'a str,
    headers: &'a [Header<'a>],
    bodies: Vec<Body<'a>>,
    /// The operations of each formula that has been visited, with its calls expanded.
    sizes: Vec<Option<usize>>,
    callees_first: Vec<usize>,
}

impl File<'_> {
    /// Refuses recursion, and calls that expand too far. Returns the formula's size.
    fn visit(&mut self, index: usize, callers: &mut Vec<usize>) -> Result<usize, Mistake> {
        if let Some(size) = self.sizes[index] {
            return Ok(size);
        }
        callers.push(index);
        let mut size = self.bodies[index].operations;
        for (callee, token) in self.bodies[index].calls.clone() {
            if callers.contains(&callee) {
                let caller = self.headers[index].name;
                let message = format!("this call in {caller} makes {token} call itself");
                return Err(Mistake::at(self.text, token.offset, message)
                    .help("formulas have no recursion"));
            }
            size += self.visit(callee, callers)?;
            if size > MOST_OPERATIONS {
                return Err(too_long(self.text, token));
            }
        }
        callers.pop();
        self.callees_first.push(index);
        Ok(*self.sizes[index].insert(size))
    }

    /// A formula, followed by those that it reaches, each before its callees.
    fn written(&self, index: usize) -> Written {
        let (mut reached, mut order) = (BTreeSet::from([index]), Vec::new());
        for &formula in self.callees_first.iter().rev() {
            if reached.contains(&formula) {
                reached.extend(self.bodies[formula].calls.iter().map(|call| call.0));
                order.push(formula);
            }
        }
        let mut blocks = order.iter().enumerate().map(|(position, &formula)| {
            let (mut block, later) = (self.bodies[formula].block.clone(), &order[position + 1..]);
            for line in &mut block.lines {
                match line {
                    Line::Assigned(e) => renumber(e, later),
                    Line::Swapped(a, b, _) => [a, b].into_iter().for_each(|e| renumber(e, later)),
                    Line::Called(callee, arguments) => renumber_call(callee, arguments, later),
                }
            }
            block
        });
        Written {
            main: blocks.next().expect("a formula reaches itself"),
            callees: blocks.collect(),
        }
    }
}

/// Makes calls go by the callee's place in `later`.
fn renumber(expression: &mut Expression, later: &[usize]) {
    use Expression::*;
    match expression {
        Literal(_) | Named(_) => {}
        Opposite(a) | Power(a, _) => renumber(a, later),
        Plus(a, b) | Minus(a, b) | Times(a, b) | Selected(a, b, _) => {
            renumber(a, later);
            renumber(b, later);
        }
        Applied(callee, arguments) => renumber_call(callee, arguments, later),
    }
}

fn renumber_call(callee: &mut usize, arguments: &mut [Expression], later: &[usize]) {
    let place = later.iter().position(|formula| formula == callee);
    *callee = place.expect("a callee comes after its callers");
    arguments.iter_mut().for_each(|e| renumber(e, later));
}
