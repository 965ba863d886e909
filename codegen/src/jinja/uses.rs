//! Collects the variables, filters and tests that a template uses, from its syntax tree.
//!
//! minijinja's `undeclared_variables` is not enough: it skips the operand of a slice and the
//! arguments of a filter block, and does not follow `['key']`.

use minijinja::ErrorKind;
use minijinja::machinery::ast::{Call, CallArg, Expr, GetItem, Stmt};
use toolcharter_common::template::{ARGUMENTS, Lookup, SETTINGS, Variable, environment};

#[derive(Default)]
pub struct Uses {
    pub variables: Vec<VariableUse>,
    pub unknown_filters: Vec<UnknownFilter>,
    pub unknown_tests: Vec<String>,
}

pub struct VariableUse {
    pub lookup: Lookup,
    /// Whether it is written `_args['name']`, with no space, escape or parenthesis.
    pub is_plain_subscript: bool,
}

pub struct UnknownFilter {
    pub name: String,
    /// Whether it stands in a `{{ }}` that holds no map, and no string with a quote or a brace.
    pub in_plain_tag: bool,
}

impl Uses {
    pub(super) fn of_template(root: &Stmt, given: &[&str]) -> Self {
        let mut walker = Walker { given, ..Walker::default() };
        walker.statement(root);
        walker.uses
    }

    pub(super) fn of_expression(expression: &Expr, given: &[&str]) -> Self {
        let mut walker = Walker { given, ..Walker::default() };
        walker.expression(expression);
        walker.uses
    }

    pub(super) fn lookups(self) -> Vec<Lookup> {
        let mut lookups: Vec<_> = self.variables.into_iter().map(|used| used.lookup).collect();
        lookups.dedup();
        lookups
    }
}

#[derive(Default)]
struct Walker<'source, 'given> {
    uses: Uses,
    /// The variables that the template's place adds, such as `answer`.
    given: &'given [&'given str],
    /// The names that the template itself has bound at this point, innermost last.
    locals: Vec<&'source str>,
    /// Whether the current tag has held a map, or a string with a quote or a brace.
    saw_delimiters: bool,
}

impl<'source> Walker<'source, '_> {
    fn statement(&mut self, statement: &Stmt<'source>) {
        match statement {
            Stmt::Template(template) => self.block(&template.children),
            Stmt::EmitExpr(tag) => self.output_tag(&tag.expr),
            Stmt::ForLoop(each) => {
                self.expression(&each.iter);
                let outer = self.locals.len();
                self.bind(&each.target);
                self.locals.push("loop");
                self.expressions(&each.filter_expr);
                self.block(&each.body);
                self.locals.truncate(outer);
                self.block(&each.else_body);
            }
            Stmt::IfCond(branches) => {
                self.expression(&branches.expr);
                // `if` opens no scope, but only a name that both branches set is surely bound.
                let outer = self.locals.len();
                self.statements(&branches.true_body);
                let set_if_true = self.locals.split_off(outer);
                self.statements(&branches.false_body);
                let set_if_false = self.locals.split_off(outer);
                self.locals.extend(set_if_true.iter().filter(|name| set_if_false.contains(name)));
            }
            Stmt::WithBlock(with) => {
                let outer = self.locals.len();
                for (target, value) in &with.assignments {
                    self.expression(value);
                    self.bind(target);
                }
                self.block(&with.body);
                self.locals.truncate(outer);
            }
            Stmt::Set(set) => {
                self.expression(&set.expr);
                self.bind(&set.target);
            }
            Stmt::SetBlock(set) => {
                self.block(&set.body);
                self.expressions(&set.filter);
                self.bind(&set.target);
            }
            Stmt::AutoEscape(block) => {
                self.expression(&block.enabled);
                self.block(&block.body);
            }
            Stmt::FilterBlock(block) => {
                self.expression(&block.filter);
                self.block(&block.body);
            }
            Stmt::Do(statement) => self.call(&statement.call),
            // Plain text, and the statements of minijinja features that toolcharter leaves off.
            _ => {}
        }
    }

    fn statements(&mut self, statements: &[Stmt<'source>]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    /// Statements whose names end with them.
    fn block(&mut self, statements: &[Stmt<'source>]) {
        let outer = self.locals.len();
        self.statements(statements);
        self.locals.truncate(outer);
    }

    fn bind(&mut self, target: &Expr<'source>) {
        match target {
            Expr::Var(variable) => self.locals.push(variable.id),
            Expr::List(list) => list.items.iter().for_each(|item| self.bind(item)),
            Expr::Tuple(tuple) => tuple.items.iter().for_each(|item| self.bind(item)),
            _ => {}
        }
    }

    fn output_tag(&mut self, expression: &Expr<'source>) {
        let before = self.uses.unknown_filters.len();
        self.saw_delimiters = false;
        self.expression(expression);
        for filter in &mut self.uses.unknown_filters[before..] {
            filter.in_plain_tag = !self.saw_delimiters;
        }
    }

    fn expressions<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr<'source>>)
    where
        'source: 'e,
    {
        for expression in all {
            self.expression(expression);
        }
    }

    fn expression(&mut self, expression: &Expr<'source>) {
        match expression {
            Expr::Var(_) | Expr::GetAttr(_) | Expr::GetItem(_) => self.lookup(expression),
            Expr::Const(constant) => self.note_string(constant.value.as_str().unwrap_or("")),
            Expr::Slice(slice) => {
                self.expression(&slice.expr);
                self.expressions([&slice.start, &slice.stop, &slice.step].into_iter().flatten());
            }
            Expr::UnaryOp(operation) => self.expression(&operation.expr),
            Expr::BinOp(operation) => self.expressions([&operation.left, &operation.right]),
            Expr::Compare(comparison) => {
                self.expression(&comparison.expr);
                self.expressions(comparison.ops.iter().map(|operand| &operand.expr));
            }
            Expr::IfExpr(choice) => {
                self.expressions([&choice.true_expr, &choice.test_expr]);
                self.expressions(&choice.false_expr);
            }
            Expr::Filter(filter) => {
                self.expressions(&filter.expr);
                self.arguments(&filter.args);
                let probe = environment().empty_state().apply_filter(filter.name, &[]);
                if probe.is_err_and(|error| error.kind() == ErrorKind::UnknownFilter) {
                    let unknown = UnknownFilter { name: filter.name.into(), in_plain_tag: false };
                    self.uses.unknown_filters.push(unknown);
                }
            }
            Expr::Test(test) => {
                self.expression(&test.expr);
                self.arguments(&test.args);
                let probe = environment().empty_state().perform_test(test.name, &[]);
                if probe.is_err_and(|error| error.kind() == ErrorKind::UnknownTest) {
                    self.uses.unknown_tests.push(test.name.into());
                }
            }
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.expressions(&list.items),
            Expr::Tuple(tuple) => self.expressions(&tuple.items),
            Expr::Map(map) => {
                self.saw_delimiters = true;
                self.expressions(map.keys.iter().chain(&map.values));
            }
        }
    }

    fn note_string(&mut self, string: &str) {
        self.saw_delimiters |= string.contains(['"', '\'', '{', '}']);
    }

    fn call(&mut self, call: &Call<'source>) {
        if !matches!(&call.expr, Expr::Var(callee) if is_function(callee.id)) {
            self.expression(&call.expr);
        }
        self.arguments(&call.args);
    }

    fn arguments(&mut self, arguments: &[CallArg<'source>]) {
        for argument in arguments {
            let (CallArg::Pos(value)
            | CallArg::Kwarg(_, value)
            | CallArg::PosSplat(value)
            | CallArg::KwargSplat(value)) = argument;
            self.expression(value);
        }
    }

    /// Follows `.field` and `['field']` inwards, to the variable that they start from.
    fn lookup(&mut self, mut expression: &Expr<'source>) {
        let mut fields = Vec::new();
        let mut is_plain_subscript = false;
        let root = loop {
            match expression {
                Expr::Var(variable) => break variable.id,
                Expr::GetAttr(attribute) => {
                    fields.push(attribute.name.to_owned());
                    is_plain_subscript = false;
                    expression = &attribute.expr;
                }
                Expr::GetItem(item) => {
                    self.expression(&item.subscript_expr);
                    match constant_key(item) {
                        Some(key) => fields.push(key.to_owned()),
                        // What lies past a computed key is unknown.
                        None => fields.clear(),
                    }
                    is_plain_subscript = is_plain(item);
                    expression = &item.expr;
                }
                other => return self.expression(other),
            }
        };
        if self.locals.contains(&root) {
            return;
        }
        let variable = match root {
            ARGUMENTS => fields.pop().map_or(Variable::AllArguments, Variable::Argument),
            SETTINGS => fields.pop().map_or(Variable::AllSettings, Variable::Setting),
            name => Variable::Argument(name.into()),
        };
        fields.reverse();
        self.uses.variables.push(VariableUse {
            lookup: Lookup { variable, fields, is_local: self.given.contains(&root) },
            is_plain_subscript: is_plain_subscript && root == ARGUMENTS,
        });
    }
}

/// Whether `name` is one of Jinja's functions, such as `range`.
pub fn is_function(name: &str) -> bool {
    environment().globals().any(|(global, _)| global == name)
}

fn constant_key<'item>(item: &'item GetItem) -> Option<&'item str> {
    match &item.subscript_expr {
        Expr::Const(key) => key.value.as_str(),
        _ => None,
    }
}

/// Whether the key follows its bracket at once, and is spelled as it reads between two quotes.
fn is_plain(item: &GetItem) -> bool {
    let (object, key) = (item.expr.span(), item.subscript_expr.span());
    let spelled = (key.end_offset - key.start_offset) as usize;
    key.start_offset == object.end_offset + 1
        && constant_key(item).is_some_and(|name| spelled == name.len() + 2)
}
