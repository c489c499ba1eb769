"""The paper's least squares with a ridge, kept up to date as the sample grows."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Ridge:
    """Read as a Gaussian process, it also says which row of a pool would teach it most."""

    members: np.ndarray
    """Φ̂: the features of the sample."""
    noise: np.ndarray
    """σ² for each member."""
    covariance: np.ndarray
    """C = (I + Φ̂ᵀΦ̂/σ²)⁻¹."""
    leverage: np.ndarray
    """The share of each member's fitted value that comes from its own target."""
    pool: np.ndarray
    pool_noise: np.ndarray
    pool_variance: np.ndarray
    """φᵀCφ + σ² for each row of the pool."""
    pool_influence: np.ndarray
    """φᵀCGCφ for each row of the pool, with G the pool's mean φφᵀ."""

    @classmethod
    def fit(
        cls, members: np.ndarray, noise: np.ndarray, pool: np.ndarray, pool_noise: np.ndarray
    ) -> "Ridge":
        scaled = members / np.sqrt(noise, dtype=float)[:, None]
        covariance = np.linalg.inv(np.eye(members.shape[1]) + scaled.T @ scaled)
        spread = pool @ covariance.astype(pool.dtype)
        moment = pool.T @ pool / max(len(pool), 1)
        return cls(
            members,
            noise,
            covariance,
            _dots(scaled @ covariance, scaled),
            pool,
            pool_noise,
            _dots(spread, pool) + pool_noise,
            _dots(spread @ moment, spread),
        )

    def extended(self, rows: np.ndarray, noise: np.ndarray) -> "Ridge":
        """With more members, by Woodbury's identity: C loses UUᵀ, of rank one for each."""
        spread = self.covariance @ rows.T
        inner = rows @ spread + np.diag(noise)
        whiten = np.linalg.inv(np.linalg.cholesky(inner))
        lost = spread @ whiten.T
        single = lost.astype(self.pool.dtype)
        on_members, on_pool = self.members @ single, self.pool @ single
        moment = self.pool.T @ on_pool / max(len(self.pool), 1)
        cross = self.pool @ (self.covariance @ moment).astype(self.pool.dtype)
        covariance = np.dot(lost, -lost.T)
        covariance += self.covariance
        leverage = self.leverage - _dots(on_members, on_members) / self.noise
        return Ridge(
            np.vstack([self.members, rows]),
            np.concatenate([self.noise, noise]),
            covariance,
            np.concatenate([leverage, 1 - noise * _dots(whiten.T, whiten.T)]),
            self.pool,
            self.pool_noise,
            self.pool_variance - _dots(on_pool, on_pool),
            self.pool_influence + _dots(on_pool @ (single.T @ moment) - 2 * cross, on_pool),
        )

    def coefficients(self, targets: np.ndarray) -> np.ndarray:
        """Â, with F = ΦÂ."""
        weighted = (targets / self.noise[:, None]).astype(self.members.dtype, copy=False)
        return (self.covariance @ (self.members.T @ weighted)).astype(self.members.dtype)

    def with_pool(self, weight: float) -> tuple[np.ndarray, np.ndarray]:
        """C⁻¹ and Φᵀ/σ² when the pool has targets too, worth `weight` rows of σ² = 1 in all."""
        rows = np.vstack([self.members, self.pool])
        noise = np.concatenate([self.noise, self.pool_noise + len(self.pool) / weight])
        weighted = (rows.T / noise).astype(float)
        return np.eye(rows.shape[1]) + weighted @ rows, weighted

    def left_out(self, targets: np.ndarray) -> np.ndarray:
        """Each member's scores from a fit to all the others."""
        leverage = np.minimum(self.leverage, 1 - 1e-6)[:, None].astype(self.members.dtype)
        return (self.members @ self.coefficients(targets) - leverage * targets) / (1 - leverage)

    @property
    def variance_reduction(self) -> np.ndarray:
        """v: the variance that placing each row of the pool would remove from the pool."""
        return np.maximum(self.pool_influence, 0) / self.pool_variance


def _dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", a, b)
