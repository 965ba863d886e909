//! Recognises the few forms of expression that stand for more than their value.

use super::lone_source;
use minijinja::machinery::ast::{CallArg, Expr};
use minijinja::machinery::parse_expr;
use toolcharter_common::template::{ARGUMENTS, SETTINGS};

/// `{{ argument | join('separator') }}`.
pub struct JoinedArgument {
    pub argument: String,
    pub separator: String,
    /// The template without its filter.
    pub list: String,
}

pub fn joined_argument(template: &str) -> Option<JoinedArgument> {
    let source = lone_source(template.trim())?;
    let Expr::Filter(filter) = parse_expr(source).ok()? else { return None };
    let ("join", [CallArg::Pos(Expr::Const(separator))]) = (filter.name, &filter.args[..]) else {
        return None;
    };
    let argument = match &path(filter.expr.as_ref()?)?[..] {
        [all, name] if all == ARGUMENTS => name.clone(),
        [name] if name != ARGUMENTS && name != SETTINGS => name.clone(),
        _ => return None,
    };
    Some(JoinedArgument {
        list: format!("{{{{ {ARGUMENTS}[{}] }}}}", serde_json::Value::from(&*argument)),
        separator: separator.value.as_str()?.into(),
        argument,
    })
}

/// The variable and the fields of a template such as `{{ answer.data['rows'] }}`.
pub fn lone_path(template: &str) -> Option<Vec<String>> {
    path(&parse_expr(lone_source(template.trim())?).ok()?)
}

fn path(expression: &Expr) -> Option<Vec<String>> {
    let (object, field) = match expression {
        Expr::Var(variable) => return Some(vec![variable.id.into()]),
        Expr::GetAttr(attribute) => (&attribute.expr, attribute.name),
        Expr::GetItem(item) => match &item.subscript_expr {
            Expr::Const(key) => (&item.expr, key.value.as_str()?),
            _ => return None,
        },
        _ => return None,
    };
    let mut steps = path(object)?;
    steps.push(field.into());
    Some(steps)
}
