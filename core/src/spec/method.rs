//! The named choices of training, each with a code in the format.

macro_rules! coded {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $code:literal $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant = $code,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Returns the short name, in lower case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            pub(crate) const fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

coded! {
    /// How a model is trained.
    Method {
        /// Whatever does best on the training sets.
        #[default]
        Auto = 0 "auto",
        /// The mutual subspace method.
        Msm = 1 "msm",
        /// MSM in the generalized difference subspace.
        Cmsm = 2 "cmsm",
        /// The mutual convex cone method.
        Mcm = 3 "mcm",
        /// MCM in the discriminant space of the gaps between classes.
        Cmcm = 4 "cmcm",
        /// CMCM with one cone a set, and the gaps between those cones.
        Ecmcm = 5 "ecmcm",
        /// Enhanced CMCM with more weight on small gaps.
        Wcmcm = 6 "wcmcm",
        /// Weighted CMCM on a shortlist drawn up by subspace similarity.
        FastWcmcm = 7 "fast-wcmcm",
        /// The Grassmann kernel: partial kernels with equal weights.
        Gk = 8 "gk",
        /// The discriminant Grassmann kernel: partial kernels with learnt weights.
        Dgk = 9 "dgk",
    }
}

coded! {
    /// How a set becomes the cone that is classified.
    InputCone {
        /// Frame by frame, in the core.
        #[default]
        Stream = 0 "stream",
        /// By non-negative matrix factorisation, on a host.
        Nmf = 1 "nmf",
        /// By principal components, on a host. For methods that compare spans.
        Pca = 2 "pca",
    }
}
