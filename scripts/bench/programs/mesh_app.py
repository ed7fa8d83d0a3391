import mesh_functions

from streamkit.mesh import Mesh

app = Mesh()
app.route("/sales/{size}")(mesh_functions.sales)
app.route("/slow")(mesh_functions.slow)
