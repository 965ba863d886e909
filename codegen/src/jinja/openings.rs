//! How a template's output can begin.

use minijinja::machinery::ast::{BinOpKind, Expr, Stmt};
use minijinja::machinery::parse;
use toolcharter_common::template::environment;

/// Text of the template's own, with which its output may begin.
pub struct Opening {
    pub text: String,
    /// Whether something else may follow it.
    pub goes_on: bool,
}

/// Every way in which the output begins, unless it is empty. `None` where a value may begin it.
pub fn openings(source: &str) -> Option<Vec<Opening>> {
    let root = parse(source, "template", environment().syntax().clone()).ok()?;
    let Stmt::Template(template) = &root else { return None };
    of_statements(&template.children, false)
}

fn of_statements(statements: &[Stmt], is_followed: bool) -> Option<Vec<Opening>> {
    let Some((first, rest)) = statements.split_first() else {
        return (!is_followed).then(Vec::new);
    };
    let goes_on = is_followed || !rest.is_empty();
    match first {
        Stmt::EmitRaw(text) if text.raw.is_empty() => of_statements(rest, is_followed),
        Stmt::EmitRaw(text) => Some(vec![Opening { text: text.raw.into(), goes_on }]),
        Stmt::EmitExpr(emit) => of_expression(&emit.expr, goes_on),
        Stmt::IfCond(choice) => {
            all([&choice.true_body, &choice.false_body].map(|body| of_statements(body, goes_on)))
        }
        _ => None,
    }
}

fn of_expression(expression: &Expr, goes_on: bool) -> Option<Vec<Opening>> {
    let of_each = |items: &[Expr]| all(items.iter().map(|item| of_expression(item, goes_on)));
    match expression {
        Expr::Const(constant) => match constant.value.as_str()? {
            "" => (!goes_on).then(Vec::new),
            text => Some(vec![Opening { text: text.into(), goes_on }]),
        },
        Expr::IfExpr(choice) => {
            let otherwise = match &choice.false_expr {
                Some(otherwise) => of_expression(otherwise, goes_on),
                None => (!goes_on).then(Vec::new),
            };
            all([of_expression(&choice.true_expr, goes_on), otherwise])
        }
        Expr::BinOp(joined) if matches!(joined.op, BinOpKind::Concat) => {
            of_expression(&joined.left, true)
        }
        Expr::List(list) => of_each(&list.items),
        Expr::GetItem(item) => match &item.expr {
            Expr::Map(table) => of_each(&table.values),
            _ => None,
        },
        _ => None,
    }
}

fn all(branches: impl IntoIterator<Item = Option<Vec<Opening>>>) -> Option<Vec<Opening>> {
    Some(branches.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}
