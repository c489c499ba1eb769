"""Files that hold a network's nodes and its links: GraphML, GML and Pajek."""
