//! The top level: globals, aliases and the heads of functions.

use std::collections::HashSet;

use super::body::Scope;
use super::{Parser, Result};
use crate::lexer::{Token, text_of};
use crate::{Alias, Function, Global, Linkage, Module, Parameter, Symbol, Visibility};

impl<'a> Parser<'a> {
    pub(super) fn module(mut self) -> Result<Module> {
        let (mut module, mut names) = (Module::default(), HashSet::new());
        loop {
            let line = self.lexer.line;
            let name = match self.lexer.token {
                Token::End => break,
                Token::Word("define" | "declare") => {
                    let function = self.function()?;
                    let name = function.name.clone();
                    module.functions.push(function);
                    name
                }
                Token::Name('@', name) => self
                    .global(text_of(name), &mut module)
                    .map(|()| text_of(name))?,
                _ => {
                    self.directive(&mut module)?;
                    continue;
                }
            };
            if let Some(name) = names.replace(name) {
                return self.fail_at(line, format!("`@{name}` is defined twice"));
            }
        }
        // LLVM declares an intrinsic by itself when a text does not.
        let mut unknown = self
            .mentioned
            .iter()
            .filter(|(name, _)| !name.starts_with("llvm.") && !names.contains(&text_of(name)));
        if let Some((name, line)) = unknown.next() {
            return self.fail_at(*line, format!("`@{name}` is used but never declared"));
        }
        module.metadata = self.metadata;
        Ok(module)
    }

    fn directive(&mut self, module: &mut Module) -> Result<()> {
        match self.lexer.token {
            Token::Word("target") => {
                self.lexer.advance();
                let is_triple = self.lexer.advance() == Token::Word("triple");
                self.mark('=')?;
                let text = self.string()?;
                if is_triple {
                    module.triple = Some(text_of(text));
                } else if !text.contains("i128:128") {
                    self.widest_alignment = 8;
                }
            }
            Token::Word("module") => {
                module.assembly.get_or_insert(self.at_line(self.lexer.line));
                self.lexer.drop_line();
            }
            Token::Name('!' | '$' | '^', _) | Token::Word("source_filename" | "uselistorder") => {
                self.lexer.drop_line()
            }
            Token::Name('%', _) | Token::Word("attributes") => {
                self.lexer.advance();
                while !self.at_line_end() {
                    self.skip()?;
                }
            }
            _ => return self.expected("a definition of LLVM IR"),
        }
        Ok(())
    }

    /// The words before a global's kind or a function's result, and whether they say it is defined elsewhere.
    fn symbol(&mut self) -> Result<(Symbol, bool)> {
        let (mut symbol, mut elsewhere) = (Symbol::default(), false);
        while let Token::Word(word) = self.lexer.token {
            elsewhere |= matches!(word, "external" | "extern_weak");
            match word {
                "private" => symbol.linkage = Linkage::Private,
                "internal" => symbol.linkage = Linkage::Internal,
                "weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "extern_weak" => {
                    symbol.linkage = Linkage::Weak
                }
                "common" => symbol.linkage = Linkage::Common,
                "available_externally" => symbol.linkage = Linkage::AvailableExternally,
                "appending" => symbol.linkage = Linkage::Appending,
                "hidden" => symbol.visibility = Visibility::Hidden,
                "protected" => symbol.visibility = Visibility::Protected,
                "dso_local" => symbol.dso_local = true,
                "thread_local" => symbol.thread_local = true,
                "external"
                | "default"
                | "dso_preemptable"
                | "dllimport"
                | "dllexport"
                | "unnamed_addr"
                | "local_unnamed_addr"
                | "addrspace"
                | "externally_initialized"
                | "ccc" => {}
                _ => break,
            }
            self.lexer.advance();
            self.skip_parentheses()?;
        }
        Ok((symbol, elsewhere))
    }

    /// Takes one item of what follows a global's value or a function's parameters.
    fn property(&mut self, symbol: &mut Symbol, debug: &mut Option<u32>) -> Result<()> {
        if self.eat_word("align") {
            symbol.align = Some(self.alignment()?);
        } else if self.eat_word("section") {
            symbol.section = Some(text_of(self.string()?));
        } else if let Token::Name('!', _) = self.lexer.token {
            *debug = self.attachment()?.or(*debug);
        } else {
            self.skip()?;
        }
        Ok(())
    }

    fn global(&mut self, name: String, module: &mut Module) -> Result<()> {
        let line = self.lexer.line;
        self.lexer.advance();
        self.mark('=')?;
        let (mut symbol, elsewhere) = self.symbol()?;
        let Token::Word(kind @ ("global" | "constant" | "alias" | "ifunc")) = self.lexer.token
        else {
            return self.expected("`global`, `constant` or `alias`");
        };
        self.lexer.advance();
        let ty = self.ty()?;
        let is_alias = matches!(kind, "alias" | "ifunc");
        let value = match (is_alias, elsewhere) {
            (true, _)
                if matches!(
                    self.lexer.second(),
                    Token::Word("bitcast" | "getelementptr")
                ) =>
            {
                self.mark(',')?;
                Some(self.operand_of(crate::Type::Pointer)?.value)
            }
            (true, _) => Some(self.next_operand()?.value),
            (false, false) => Some(self.operand_of(ty.clone())?.value),
            (false, true) => None,
        };
        let mut debug = None;
        while !self.at_line_end() {
            self.property(&mut symbol, &mut debug)?;
        }
        let location = self.locate(debug, line);
        match value {
            Some(target) if is_alias => module.aliases.push(Alias {
                name,
                symbol,
                target,
                resolved_at_load: kind == "ifunc",
                location,
            }),
            initializer => module.globals.push(Global {
                name,
                symbol,
                constant: kind == "constant",
                ty,
                initializer,
                location,
            }),
        }
        Ok(())
    }

    fn function(&mut self) -> Result<Function> {
        let line = self.lexer.line;
        let is_definition = self.lexer.advance() == Token::Word("define");
        let mut debug = None;
        while let Token::Name('!', _) = self.lexer.token {
            debug = self.attachment()?.or(debug);
        }
        let (symbol, _) = self.symbol()?;
        let convention = match self.lexer.token {
            Token::Word(word) if word.ends_with("cc") || word.starts_with("cc") => {
                Some(word.to_owned())
            }
            _ => None,
        };
        let (result_attributes, result) = (self.attributes()?, self.ty()?);
        let Token::Name('@', name) = self.lexer.token else {
            return self.expected("the function's name");
        };
        self.lexer.advance();
        self.scope.result = Some(result.clone());
        self.mark('(')?;
        let parameters = self.list(')', Self::parameter)?;
        let mut function = Function {
            name: text_of(name),
            symbol,
            convention,
            result,
            result_attributes,
            variadic: parameters.iter().any(Option::is_none),
            parameters: parameters.into_iter().flatten().collect(),
            features: Vec::new(),
            keywords: Vec::new(),
            locals: Vec::new(),
            blocks: Vec::new(),
            location: self.at_line(line),
            subprogram: debug,
        };
        let mut attributes = function.parameters.iter().map(|p| &p.attributes);
        if let Some(name) = attributes.find_map(|attributes| attributes.rerouted_by.clone()) {
            function.convention = Some(name);
        }
        while if is_definition {
            !self.eat_mark('{')
        } else {
            !self.at_line_end()
        } {
            self.function_attribute(&mut function)?;
        }
        function.location = self.locate(function.subprogram, line);
        if is_definition {
            self.body(&mut function)?;
        } else {
            function.locals = function.parameters.iter().map(|p| p.ty.clone()).collect();
            self.scope = Scope::default();
        }
        Ok(function)
    }

    /// A parameter, or `None` for `...`.
    fn parameter(&mut self) -> Result<Option<Parameter>> {
        if self.eat_word("...") {
            return Ok(None);
        }
        let (ty, attributes, mut given) = (self.ty()?, self.attributes()?, None);
        let line = self.lexer.line;
        if let Token::Name('%', name) = self.lexer.token {
            given = Some(name);
            self.lexer.advance();
        }
        self.define_local(given, &ty, line)?;
        Ok(Some(Parameter {
            name: text_of(given.unwrap_or_default()),
            ty,
            attributes,
        }))
    }

    fn function_attribute(&mut self, function: &mut Function) -> Result<()> {
        match self.lexer.token {
            Token::Name('#', group) => {
                self.lexer.advance();
                // Functions are often pasted without their groups, which only hold hints.
                let Some(&definition) = self.groups.get(group) else {
                    return Ok(());
                };
                let resume = std::mem::replace(&mut self.lexer, definition);
                self.mark('{')?;
                while !self.eat_mark('}') {
                    self.plain_attribute(function)?;
                }
                self.lexer = resume;
            }
            Token::Word("personality" | "prefix" | "prologue") => {
                self.lexer.advance();
                self.operand()?;
            }
            Token::Word("align" | "section") | Token::Name('!', _) => {
                self.property(&mut function.symbol, &mut function.subprogram)?
            }
            _ => self.plain_attribute(function)?,
        }
        Ok(())
    }

    fn plain_attribute(&mut self, function: &mut Function) -> Result<()> {
        match self.lexer.token {
            Token::Text(_) => {
                match self.string_attribute()? {
                    ("target-features", features) => {
                        let enabled = features.split(',').filter_map(|f| f.strip_prefix('+'));
                        function.features = enabled.map(text_of).collect();
                    }
                    (name @ ("no_caller_saved_registers" | "no_callee_saved_registers"), _) => {
                        function.convention = Some(name.into());
                    }
                    _ => {}
                }
                Ok(())
            }
            Token::Word(word) => {
                function.keywords.push(word.into());
                self.skip()
            }
            _ => self.skip(),
        }
    }
}
