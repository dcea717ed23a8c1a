//! A configuration as the generator sees it. A block links only to earlier blocks of its module.

pub const KEYS: [&str; 4] = ["a", "b", "c", "d"];

#[derive(Clone, Default)]
pub struct Module {
    pub blocks: Vec<Block>,
    /// `moved`, `removed` and `import` blocks, as text.
    pub refactorings: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    TerraformData,
    NullResource,
    Data,
    Local,
    Call,
    Output,
    Check,
    /// A `tls` provider block. Unlike `null` it has an argument, so it can refer to resources.
    Provider,
    /// A `tls_private_key` of the provider block with this id.
    Key(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Repeat {
    #[default]
    Single,
    Count,
    ForEach,
}

/// Where the reference stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Update,
    Replace,
    DependsOn,
    TriggeredBy,
    Precondition,
    Provisioner,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub to: usize,
    pub how: Use,
    /// Names one instance where the block has several.
    pub one_instance: bool,
    /// Reads the other attribute or output, where there are two.
    pub second_value: bool,
}

/// Lasts for one round.
#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Create,
    Delete,
    Postcondition,
}

#[derive(Clone, Default)]
pub struct Block {
    pub id: usize,
    pub kind: Kind,
    pub name: String,
    pub repeat: Repeat,
    pub keys: Vec<&'static str>,
    pub links: Vec<Link>,
    /// Counts the edits that update.
    pub soft: usize,
    /// Counts the edits that replace.
    pub hard: usize,
    pub create_before_destroy: Option<bool>,
    pub ignores: bool,
    pub aliased: bool,
    pub postcondition: bool,
    pub failure: Option<Failure>,
    pub body: Module,
}

impl Module {
    pub fn block(&self, id: usize) -> Option<&Block> {
        self.blocks.iter().find(|block| block.id == id)
    }

    /// The module that a path of block positions leads to.
    pub fn at(&mut self, path: &[usize]) -> &mut Module {
        path.iter().fold(self, |module, &position| &mut module.blocks[position].body)
    }

    /// Takes a block out, with every link to it.
    pub fn remove(&mut self, position: usize) -> Block {
        let removed = self.blocks.remove(position);
        for block in &mut self.blocks {
            block.links.retain(|link| link.to != removed.id);
        }
        removed
    }

    pub fn mentions(&self, block: &Block) -> bool {
        self.refactorings.iter().any(|text| text.contains(&block.address()))
    }
}

impl Block {
    pub fn is_managed(&self) -> bool {
        matches!(self.kind, Kind::TerraformData | Kind::NullResource | Kind::Key(_))
    }

    /// Resources, data sources and module calls: they repeat, and `depends_on` can name them.
    pub fn has_instances(&self) -> bool {
        self.is_managed() || matches!(self.kind, Kind::Data | Kind::Call)
    }

    pub fn has_value(&self) -> bool {
        self.has_instances() || self.kind == Kind::Local
    }

    pub fn address(&self) -> String {
        let prefix = match self.kind {
            Kind::TerraformData => "terraform_data",
            Kind::NullResource => "null_resource",
            Kind::Key(_) => "tls_private_key",
            Kind::Data => "data.null_data_source",
            Kind::Local => "local",
            Kind::Call => "module",
            Kind::Output => "output",
            Kind::Check => "check",
            Kind::Provider => "tls",
        };
        format!("{prefix}.{}", self.name)
    }

    pub fn instances(&self) -> Vec<String> {
        let address = self.address();
        match self.repeat {
            Repeat::Single => vec![address],
            Repeat::Count => (0..self.keys.len()).map(|index| format!("{address}[{index}]")).collect(),
            Repeat::ForEach => self.keys.iter().map(|key| format!("{address}[\"{key}\"]")).collect(),
        }
    }
}
