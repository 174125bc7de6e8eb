//! Building and walking the tree of an operation's params.

use super::{Operation, Param, Step};

/// Adds a param, within the holder that its node names. Returns its index.
pub fn attach(params: &mut Vec<Param>, param: Param) -> usize {
    let index = params.len();
    if let Some(holder) = param.node.holder {
        params[holder].node.children.push(index);
    }
    params.push(param);
    index
}

/// The index of a param, and those of all that lie within it, each holder before its children.
pub fn subtree(params: &[Param], root: usize) -> Vec<usize> {
    let (mut found, mut waiting) = (Vec::new(), vec![root]);
    while let Some(index) = waiting.pop() {
        found.push(index);
        waiting.extend(params[index].node.children.iter().rev());
    }
    found
}

/// The params with these indices, as a tree of their own. Holders must come first.
pub fn select(params: &[Param], indices: impl IntoIterator<Item = usize>) -> Vec<Param> {
    let mut moved_to = rustc_hash::FxHashMap::default();
    let mut selected = Vec::new();
    for index in indices {
        let mut param = params[index].clone();
        param.node.children.clear();
        param.node.holder = param
            .node
            .holder
            .and_then(|old| moved_to.get(&old).copied());
        moved_to.insert(index, attach(&mut selected, param));
    }
    selected
}

impl Operation {
    /// Adds an input. One named `lines[].qty` lies within `lines`, which must be added first.
    pub fn param(mut self, mut param: Param) -> Self {
        let mut outer_names = param.name.rmatch_indices(['.', '[']);
        let holder = outer_names.find_map(|(end, _)| {
            let is_holder = |other: &Param| other.name == param.name[..end];
            Some((self.params.iter().rposition(is_holder)?, end))
        });
        param.node.holder = holder.map(|(index, _)| index);
        if let Some((index, end)) = holder
            && param.wire == [Step::Field(param.name.as_str().into())]
        {
            let steps = param.name[end..].split(['.', '[']).skip(1);
            param.wire = self.params[index].wire.clone();
            param.wire.extend(steps.map(|step| match step {
                "]" => Step::Item,
                name => Step::Field(name.into()),
            }));
        }
        attach(&mut self.params, param);
        self
    }

    /// The params that lie within no other.
    pub fn roots(&self) -> impl Iterator<Item = &Param> {
        self.params
            .iter()
            .filter(|param| param.node.holder.is_none())
    }

    /// The struct, enum or collection that one of its params lies directly within.
    pub fn holder(&self, param: &Param) -> Option<&Param> {
        self.params.get(param.node.holder?)
    }

    /// The param that this one must equal.
    pub fn twin(&self, param: &Param) -> Option<&Param> {
        let own_name = param.reading.same_as.as_deref()?;
        self.params.iter().find(|other| {
            other.node.holder == param.node.holder
                && other.source == param.source
                && other.field_name() == own_name
                && other.reading.same_as.is_none()
        })
    }

    /// What lies directly within one of its params.
    pub fn children<'a>(&'a self, param: &'a Param) -> impl Iterator<Item = &'a Param> {
        let indices = param.node.children.iter();
        indices.filter_map(|&index| self.params.get(index))
    }
}

/// The index of the param that stands for the items of this one.
pub fn item_of(params: &[Param], list: usize) -> Option<usize> {
    let first = *params[list].node.children.first()?;
    params[first].is_item().then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_given_by_hand_make_a_tree() {
        let order = Operation::new("order")
            .param(Param::string("note"))
            .param(Param::collection("lines"))
            .param(Param::string("linesman"))
            .param(Param::collection("lines[].tags"))
            .param(Param::string("lines[].tags[]"));
        assert_eq!(order.roots().count(), 3);
        assert_eq!(subtree(&order.params, 1), [1, 3, 4]);
        assert_eq!(item_of(&order.params, 1), None);
        assert_eq!(item_of(&order.params, 3), Some(4));

        let field = |name: &str| Step::Field(name.into());
        let tag = &order.params[4];
        assert_eq!(
            tag.wire,
            [field("lines"), Step::Item, field("tags"), Step::Item]
        );
        assert_eq!((tag.field_name(), tag.depth()), ("tags", 1));

        let tags = select(&order.params, [3, 4]);
        assert_eq!(
            (tags[0].node.holder, &tags[0].node.children[..]),
            (None, &[1][..])
        );
    }
}
