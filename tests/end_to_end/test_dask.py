import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster
from sklearn.datasets import make_blobs

from tpc_gui import PairwiseClustering


def test_predict_maps_over_the_partitions_in_another_process(tmp_path):
    points, classes = make_blobs(600, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    table = pd.DataFrame(points, columns=["x", "y"]).assign(side=np.where(classes, "in", "out"))
    model = PairwiseClustering(budget=20)
    model.fit(table[:100], oracle=lambda i, j: classes[i] == classes[j])

    def label(part, model):
        return pd.Series(model.predict(part), index=part.index)

    # The filter leaves the first partition empty and the second with one row.
    parts = dd.from_pandas(table.assign(at=table.index), npartitions=6).query("at >= 199")
    with (
        LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path,
        ) as cluster,
        Client(cluster),
    ):
        labels = parts.map_partitions(label, model, meta=("cluster", int)).compute()
    np.testing.assert_array_equal(labels, model.predict(table[199:]))
    assert pd.crosstab(labels.to_numpy(), classes[199:]).astype(bool).sum().tolist() == [1, 1, 1]
